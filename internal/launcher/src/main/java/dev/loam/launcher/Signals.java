package dev.loam.launcher;

import java.lang.reflect.Proxy;
import org.slf4j.LoggerFactory;

/**
 * Handles signals through the JDK's unofficial API, by reflection because javac warns of any other
 * use.
 */
public final class Signals {
  private Signals() {}

  /** Runs {@code handler} on a signal such as "INT", in place of ending the process. */
  public static void on(String name, Runnable handler) {
    try {
      Class<?> signal = Class.forName("sun.misc.Signal");
      Class<?> handlerType = Class.forName("sun.misc.SignalHandler");
      Object proxy =
          Proxy.newProxyInstance(
              Signals.class.getClassLoader(),
              new Class<?>[] {handlerType},
              (self, method, arguments) -> {
                handler.run();
                return null;
              });
      signal
          .getMethod("handle", signal, handlerType)
          .invoke(null, signal.getConstructor(String.class).newInstance(name), proxy);
    } catch (ReflectiveOperationException e) {
      LoggerFactory.getLogger(Signals.class)
          .warn("This JVM cannot handle SIG{}, which will end it at once: {}", name, e.toString());
    }
  }
}
