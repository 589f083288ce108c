package dev.loam.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * Runs a program for an operation, so that a timeout or a cancellation ends it with all that it
 * started. So does the death of this process, on a system that has {@code /bin/sh}.
 *
 * <p>Where there is {@code setsid}, as on Linux, the program gets a process group of its own. That
 * also reaches children whose parent has ended. What a program leaves running after it has ended by
 * itself is left alone.
 */
public final class Subprocess {
  private static final int MAX_OUTPUT = 64 << 20;
  private static final Optional<String> SETSID =
      Stream.of("/usr/bin/setsid", "/bin/setsid")
          .filter(path -> new File(path).canExecute())
          .findFirst();

  private final ProcessBuilder builder;
  private String input = "";
  private Duration grace = Duration.ofSeconds(2);

  private Subprocess(ProcessBuilder builder) {
    this.builder = builder;
  }

  /**
   * Takes a builder's command, directory and environment, less the agent's {@code LOAM_VAR_}
   * variables.
   */
  public static Subprocess of(ProcessBuilder builder) {
    return new Subprocess(builder);
  }

  /** Sets the text on its standard input, which is otherwise empty. */
  public Subprocess input(String text) {
    input = text;
    return this;
  }

  /**
   * Sets how long it may take to end after SIGTERM, before all of its processes are killed. The
   * default is two seconds.
   */
  public Subprocess grace(Duration grace) {
    this.grace = grace;
    return this;
  }

  /**
   * Runs it to its end.
   *
   * @throws RejectedException if it could not be started
   * @throws InterruptedException if the operation was cancelled or ran out of time, once the
   *     processes have been ended
   * @throws ProviderException if it printed more than 64 MiB
   */
  public Result run(Context context) throws InterruptedException {
    try (Watchdog watchdog = Watchdog.start(SETSID, grace)) {
      Process process = start(context);
      watchdog.watch(process);
      return await(process, context);
    }
  }

  private Result await(Process process, Context context) throws InterruptedException {
    CompletableFuture<Process> over = process.onExit();
    context.onCancel(() -> over.complete(process));
    Output out = new Output(process.getInputStream(), over);
    Output err = new Output(process.getErrorStream(), over);
    var unused =
        daemon(
            () -> {
              try (OutputStream in = process.getOutputStream()) {
                in.write(input.getBytes(UTF_8));
              }
            });
    try {
      over.get();
    } catch (InterruptedException | ExecutionException e) {
      // Either way the process must go, if it is still there.
    }
    boolean cutShort = process.isAlive();
    if (cutShort) {
      ProcessTree.end(process, grace, SETSID.isPresent());
    }
    String printed = out.text();
    String complained = err.text();
    if (cutShort) {
      throw new InterruptedException(builder.command().get(0) + " was ended");
    }
    return new Result(process.exitValue(), printed, complained);
  }

  private Process start(Context context) {
    if (context.isCancelled()) {
      throw new RejectedException(
          "it was cancelled before " + builder.command().get(0) + " could start");
    }
    List<String> command = new ArrayList<>(builder.command());
    SETSID.ifPresent(
        setsid -> {
          // Looked up here, as setsid's failure to find it could not be told from the program's
          // own.
          command.set(0, locate(command.get(0)));
          command.add(0, setsid);
        });
    ProcessBuilder launch = new ProcessBuilder(command).directory(builder.directory());
    launch.environment().keySet().retainAll(builder.environment().keySet());
    launch.environment().putAll(builder.environment());
    // These variables say that Terraform launched this process, which is not true of the program.
    launch
        .environment()
        .keySet()
        .removeIf(
            name -> name.equals("TF_PLUGIN_MAGIC_COOKIE") || name.equals("PLUGIN_CLIENT_CERT"));
    // The agent's variables may be secret, and are not the program's unless its builder set them.
    launch
        .environment()
        .entrySet()
        .removeIf(
            variable ->
                variable.getKey().startsWith("LOAM_VAR_")
                    && variable.getValue().equals(System.getenv(variable.getKey())));
    try {
      return launch.start();
    } catch (IOException e) {
      throw new RejectedException(
          "Cannot start " + builder.command().get(0), e.getCause() == null ? e : e.getCause());
    }
  }

  private String locate(String program) {
    Path directory =
        (builder.directory() == null ? Path.of("") : builder.directory().toPath()).toAbsolutePath();
    if (!Files.isDirectory(directory)) {
      throw new RejectedException(
          "Cannot start " + program + ": there is no directory " + directory);
    }
    return Stream.of(
            (program.contains("/") ? "" : builder.environment().getOrDefault("PATH", ""))
                .split(":"))
        .map(entry -> directory.resolve(entry).resolve(program))
        .filter(file -> Files.isRegularFile(file) && Files.isExecutable(file))
        .findFirst()
        .orElseThrow(
            () -> new RejectedException("Cannot start " + program + ": there is no such program"))
        .toString();
  }

  private interface Piping {
    void run() throws IOException;
  }

  private static CompletableFuture<Boolean> daemon(Piping work) {
    CompletableFuture<Boolean> done = new CompletableFuture<>();
    Thread thread =
        new Thread(
            () -> {
              try {
                work.run();
              } catch (IOException e) {
                // The program has closed its end, which is its right.
              }
              done.complete(true);
            },
            "loam-subprocess");
    thread.setDaemon(true);
    thread.start();
    return done;
  }

  /** One of the program's output streams, read as it comes. */
  private static final class Output {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final CompletableFuture<Boolean> ended;

    Output(InputStream stream, CompletableFuture<?> over) {
      ended =
          daemon(
              () -> {
                byte[] buffer = new byte[8192];
                for (int count = stream.read(buffer); count >= 0; count = stream.read(buffer)) {
                  bytes.write(buffer, 0, count);
                  if (bytes.size() > MAX_OUTPUT) {
                    over.completeExceptionally(new IOException());
                    return;
                  }
                }
              });
    }

    /**
     * Something that the program left running may hold the stream open, so its end is not waited
     * for long.
     */
    String text() {
      ended.completeOnTimeout(false, 2, TimeUnit.SECONDS).join();
      if (bytes.size() > MAX_OUTPUT) {
        throw new ProviderException(
            "It printed more than the limit of " + (MAX_OUTPUT >> 20) + " MiB");
      }
      return bytes.toString(UTF_8);
    }
  }

  /** How a program ended. */
  public static final class Result {
    private final int exitCode;
    private final String out;
    private final String err;

    private Result(int exitCode, String out, String err) {
      this.exitCode = exitCode;
      this.out = out;
      this.err = err;
    }

    /** Returns its exit status. */
    public int exitCode() {
      return exitCode;
    }

    /** Returns its standard output, read as UTF-8. */
    public String out() {
      return out;
    }

    /** Returns its standard error, read as UTF-8. */
    public String err() {
      return err;
    }
  }
}
