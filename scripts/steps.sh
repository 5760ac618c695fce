# Sourced by scripts/test and scripts/check. Each `step` runs whatever became of those before it, and `summarize` ends the
# run with how each went.

LOGS=target/steps
rm -rf "$LOGS"
mkdir -p "$LOGS"
summary='' status=0

# Maven exits normally when it is interrupted, which would only end its own step.
trap 'exit 130' INT

# `step NAME COMMAND...` runs the command, and succeeds even if that fails. `$passed` then says whether it did.
step() {
  local name=$1 log="$LOGS/${1// /-}.log"
  shift
  printf '\n=== %s\n' "$name"
  if "$@" 2>&1 | tee "$log"; then
    passed=true summary+="passed   $name"$'\n'
  else
    passed=false status=1 summary+="FAILED   $name, see $log"$'\n'
    summary+=$(failed_tests "$log")
    summary="${summary%$'\n'}"$'\n'
  fi
}

# Surefire has a line like this for each test that fails, and one that starts "Tests run" for its class.
failed_tests() {
  sed -n 's/^\[ERROR\] dev\.tabbaton\.\(.*\) -- Time elapsed.*<<< .*/           \1/p' "$1" |
    awk 'NR <= 10; END { if (NR > 10) print "           and " NR - 10 " more" }'
}

summarize() {
  printf '\n=== Summary\n%s' "$summary"
  exit "$status"
}

maven() { mvn -B -ntp "$@"; }

lint() {
  step 'Biome and tsc' npm run --silent lint
  step Spotless maven -q spotless:check
  # Error Prone sees only what is compiled, so everything is. The tests then run on these classes.
  rm -rf ./*/target/{classes,test-classes,maven-status}
  step 'Error Prone' maven -Plint -Dspotless.check.skip test-compile
}

# The arguments of the functions below go to Maven.

test_core() { step core maven -pl core,browser-bindings test -Dbundle.skip "$@"; }

JVM_BACKEND=(-pl jvm-backend -am test -DskipTests -Dskip.jvm-backend=false)

test_jvm_backend() { step jvm-backend maven "${JVM_BACKEND[@]}" "$@"; }

bundle() {
  step bundle maven -q -pl browser-bindings -am process-classes "$@"
  bundled=$passed
}

# `test_e2e GROUP ARGUMENTS...`
test_e2e() {
  local group=e2e-$1
  shift
  if $bundled; then
    step "$group" maven -pl e2e -am test -Dbundle.skip -DskipTests "-Dskip.$group=false" "$@"
  else
    summary+="not run  $group, which would have tested an older bundle"$'\n'
  fi
}

# The tests that run alone mostly wait, and those of jvm-backend keep their own time. So the latter get the processor
# whenever the former leave it idle.
test_e2e_alone_and_jvm_backend() {
  local output=$LOGS/beside.out beside ended=0
  nice -n 19 mvn -B -ntp "${JVM_BACKEND[@]}" "$@" >"$output" 2>&1 &
  beside=$!
  trap 'kill $beside; exit 130' INT
  test_e2e alone "$@"
  wait $beside || ended=$?
  step jvm-backend replay "$output" $ended
}

replay() { cat "$1" && rm "$1" && return "$2"; }
