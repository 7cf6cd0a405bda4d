package io.gristmill.local;

import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

/**
 * Turns Ctrl-C and SIGTERM into a request to stop; a second one ends the process at once. A
 * shutdown hook would not do: Flink's own hooks would take the cluster apart while the job was
 * stopping.
 */
public final class StopSignal implements AutoCloseable {
  private final CountDownLatch received = new CountDownLatch(1);
  private final Map<String, Object> previousHandlers = new ConcurrentHashMap<>();

  private StopSignal() {}

  /** Catches the signals until this is closed. */
  public static StopSignal install() {
    StopSignal signal = new StopSignal();
    for (String name : List.of("INT", "TERM")) {
      signal.previousHandlers.put(name, handle(name, signal.newHandler()));
    }
    return signal;
  }

  /** Waits this long at most, and says whether a signal has come. An interrupt counts as one. */
  public boolean await(Duration limit) {
    try {
      return received.await(limit.toMillis(), TimeUnit.MILLISECONDS);
    } catch (InterruptedException e) {
      received.countDown();
      return true;
    }
  }

  public void await() {
    await(Duration.ofMillis(Long.MAX_VALUE));
  }

  public boolean received() {
    return received.getCount() == 0;
  }

  @Override
  public void close() {
    previousHandlers.forEach(StopSignal::handle);
  }

  // The JDK supports sun.misc.Signal, but javac has a warning for it that cannot be turned off.

  private Object newHandler() {
    Class<?> type = jdkClass("SignalHandler");
    return Proxy.newProxyInstance(
        getClass().getClassLoader(),
        new Class<?>[] {type},
        (proxy, method, arguments) -> {
          if (method.getDeclaringClass() != type) {
            return method.invoke(this, arguments);
          }
          close();
          received.countDown();
          return null;
        });
  }

  /** Installs a handler, and returns the one before. */
  private static Object handle(String name, Object handler) {
    try {
      Class<?> signal = jdkClass("Signal");
      return signal
          .getMethod("handle", signal, jdkClass("SignalHandler"))
          .invoke(null, signal.getConstructor(String.class).newInstance(name), handler);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException("cannot catch SIG" + name, e);
    }
  }

  private static Class<?> jdkClass(String name) {
    try {
      return Class.forName("sun.misc." + name);
    } catch (ClassNotFoundException e) {
      throw new IllegalStateException("this Java lacks the module jdk.unsupported", e);
    }
  }
}
