# Sourced by other scripts. `run_test_class MODULE CLASS ARGS...` runs a main class of a module's tests on JDK 21 or later.
run_test_class() (
  module=$1
  shift
  mvn -q -B -pl "$module" -am test-compile org.apache.maven.plugins:maven-dependency-plugin:3.8.1:build-classpath \
    -Dmdep.outputFile=target/classpath.txt >&2
  cd "$module"
  "$JAVA21_HOME/bin/java" --enable-native-access=ALL-UNNAMED -Dsun.misc.unsafe.memory.access=allow \
    -cp "target/test-classes:target/classes:$(cat target/classpath.txt)" "$@"
)
