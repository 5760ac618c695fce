# Sourced by the other scripts. `require jdk maven node` makes each of those usable: it finds it, or else installs it
# from Debian's packages or from conda-forge, or else names it and exits.

TOOLS="${XDG_CACHE_HOME:-$HOME/.cache}/tab-baton/tools"
for bin in "$TOOLS"/{maven,node,firefox,sqlite3,nginx}/bin; do
  if [ -d "$bin" ]; then PATH="$bin:$PATH"; fi
done

on_path() { command -v "$1" >/dev/null; }

# Prints the home of a JDK of at least this version, preferring the one that Maven would use.
find_jdk() {
  local home version default=''
  if on_path javac; then default=$(dirname "$(dirname "$(readlink -f "$(command -v javac)")")"); fi
  for home in "${JAVA_HOME:-}" "$default" "${JAVA21_HOME:-}" /usr/lib/jvm/* /usr/java/* /opt/java/* \
    /Library/Java/JavaVirtualMachines/*/Contents/Home "$HOME"/.jdks/* "$HOME"/.sdkman/candidates/java/* "$TOOLS"/*/lib/jvm; do
    [ -x "$home/bin/javac" ] && [ -f "$home/release" ] || continue
    version=$(sed -n 's/^JAVA_VERSION="\([0-9]*\).*/\1/p' "$home/release")
    if [ "${version:-0}" -ge "$1" ]; then
      echo "$home"
      return
    fi
  done
  return 1
}

have() {
  case $1 in
    jdk) local home && home=$(find_jdk 17) && export JAVA_HOME="$home" ;;
    # Maven's toolchains plugin looks in every JAVA*_HOME.
    jdk21) local home && home=$(find_jdk 21) && export JAVA21_HOME="$home" ;;
    maven) on_path mvn ;;
    node) on_path npm && node -e 'process.exit(parseInt(process.versions.node) < 20 ? 1 : 0)' ;;
    chromium) { on_path "${CHROMIUM:-chromium}" || on_path chromium-browser; } && on_path "${CHROMEDRIVER:-chromedriver}" ;;
    firefox) on_path "${FIREFOX:-firefox-esr}" || on_path firefox ;;
    webkit) on_path "${WEBKITDRIVER:-WebKitWebDriver}" && on_path "${XVFB:-Xvfb}" ;;
    sqlite3) on_path sqlite3 ;;
    # Debian keeps it in /usr/sbin, which only root has on its path.
    nginx) { on_path nginx || PATH="$PATH:/usr/sbin"; } && nginx -v 2>/dev/null ;;
  esac
}

from_debian() {
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  on_path apt-get || return 1
  if [ "$(id -u)" != 0 ]; then
    on_path sudo || return 1
    if [ -t 0 ]; then as_root=(sudo "${as_root[@]}"); else as_root=(sudo -n "${as_root[@]}"); fi
  fi
  if [ -z "${apt_updated:-}" ]; then
    "${as_root[@]}" apt-get update -qq || return 1
    apt_updated=1
  fi
  "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}

# Takes only the program from Debian's package, since installing that would start a server on port 80.
unpack_nginx() (
  on_path apt-get || exit 1
  # With no package, this only brings the lists up to date. Those that are there may do.
  from_debian || true
  mkdir -p "$TOOLS/nginx/bin" && cd "$TOOLS/nginx" && apt-get download -qq nginx || exit 1
  dpkg-deb -x nginx_*.deb package && mv package/usr/sbin/nginx bin/ && rm -r package nginx_*.deb
)

from_conda_forge() {
  [ -n "$2" ] && on_path micromamba || return 1
  micromamba create -y -q -p "$TOOLS/$1" --override-channels -c conda-forge "$2" || return 1
  case $1 in jdk*) ;; *) PATH="$TOOLS/$1/bin:$PATH" ;; esac
}

require() {
  local tool name debian conda missing=()
  for tool in "$@"; do
    case $tool in
      jdk) name='JDK 17 or later' debian=default-jdk-headless conda='openjdk=17' ;;
      jdk21) name='JDK 21 or later, for WebAssembly on GraalVM' debian=openjdk-21-jdk-headless conda='openjdk=25' ;;
      maven) name='Maven 3.8 or later' debian=maven conda=maven ;;
      node) name='Node.js 20 or later, with npm' debian='nodejs npm' conda='nodejs=22' ;;
      chromium) name='Chromium and chromedriver' debian='chromium chromium-driver' conda='' ;;
      firefox) name=Firefox debian=firefox-esr conda=firefox ;;
      webkit) name='WebKitWebDriver and Xvfb' debian='webkit2gtk-driver xvfb' conda='' ;;
      sqlite3) name='the sqlite3 shell' debian=sqlite3 conda=sqlite ;;
      nginx) name=nginx debian='' conda='' ;;
      *) echo "Unknown prerequisite: $tool" >&2 && exit 2 ;;
    esac
    have "$tool" && continue
    echo "Installing $name" >&2
    if [ "$tool" = nginx ]; then
      unpack_nginx && PATH="$TOOLS/nginx/bin:$PATH" && have nginx && continue
    else
      # shellcheck disable=SC2086 # It is a list of packages.
      from_debian $debian && have "$tool" && continue
    fi
    from_conda_forge "$tool" "$conda" && have "$tool" && continue
    missing+=("$name")
  done
  if [ ${#missing[@]} -gt 0 ]; then
    printf 'Could not install %s. Install it, then run this again.\n' "${missing[@]}" >&2
    exit 1
  fi
}
