package dev.tabbaton.e2e;

import dev.tabbaton.selenium.BrowserExtension;
import dev.tabbaton.selenium.SeleniumBrowser;
import dev.tabbaton.testing.Browser;
import dev.tabbaton.testing.Tab;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Proxy;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.AfterTestExecutionCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.junit.jupiter.api.extension.ParameterContext;
import org.junit.jupiter.api.extension.ParameterResolver;

/** Gives a scenario WebKit. That cannot crash one tab alone, so there the tab is closed instead. */
final class WebKitBrowsers
    implements ParameterResolver, AfterTestExecutionCallback, AfterEachCallback {
  private final BrowserExtension real =
      new BrowserExtension(() -> SeleniumBrowser.webkit(Routes.site("auto")));

  @Override
  public boolean supportsParameter(ParameterContext parameter, ExtensionContext context) {
    return real.supportsParameter(parameter, context);
  }

  @Override
  public Object resolveParameter(ParameterContext parameter, ExtensionContext context) {
    SeleniumBrowser browser = real.resolveParameter(parameter, context);
    return parameter.getParameter().getType() == Browser.class
        ? closingForCrashes(Browser.class, browser)
        : browser;
  }

  @Override
  public void afterTestExecution(ExtensionContext context) {
    real.afterTestExecution(context);
  }

  @Override
  public void afterEach(ExtensionContext context) {
    real.afterEach(context);
  }

  private static Object closingForCrashes(Class<?> type, Object target) {
    return Proxy.newProxyInstance(
        type.getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          try {
            Object result =
                switch (method.getName()) {
                  case "crash" -> Tab.class.getMethod("close").invoke(target);
                  case "equals" -> proxy == arguments[0];
                  default -> method.invoke(target, arguments);
                };
            return result instanceof Tab ? closingForCrashes(Tab.class, result) : result;
          } catch (InvocationTargetException e) {
            throw e.getCause();
          }
        });
  }
}
