package dev.tabbaton.e2e;

/** Runs code as an app would have it: importing the package by its name. */
public final class Scripts {
  private static int made;

  private Scripts() {}

  /** Bundles JavaScript or JSX, with React's development build, and gives the page's path. */
  public static String bundle(String code) {
    String page = "dist/bundled-" + made++ + ".js";
    Programs.run(
        code,
        Programs.ESBUILD,
        "--bundle",
        "--ignore-annotations",
        "--format=esm",
        "--loader=jsx",
        "--jsx=automatic",
        "--log-level=error",
        "--outfile=" + Project.site().resolve(page));
    return page;
  }

  /** Gives what a module prints in Node, which must then exit by itself. */
  public static String inNode(String code) {
    return Programs.run(code, "node", "--input-type=module");
  }
}
