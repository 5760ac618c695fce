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

# The arguments of these two go to Maven.

test_on_the_jvm() {
  step core maven -pl core,browser-bindings test -Dbundle.skip "$@"
  step jvm-backend maven -pl jvm-backend -am test -DskipTests -Dskip.jvm-backend=false "$@"
}

test_the_bundle() {
  local group bundled
  step bundle maven -q -pl browser-bindings -am process-classes "$@"
  bundled=$passed
  for group in e2e-parallel e2e-alone; do
    if $bundled; then
      step $group maven -pl e2e -am test -Dbundle.skip -DskipTests -Dskip.$group=false "$@"
    else
      summary+="not run  $group, which would have tested an older bundle"$'\n'
    fi
  done
}
