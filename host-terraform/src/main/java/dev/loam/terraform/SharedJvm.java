package dev.loam.terraform;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.loam.launcher.ProcessLog;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.FileDescriptor;
import java.io.FileInputStream;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Serves every launch of one Terraform command. The launcher's {@code share.sh} is the other side,
 * and describes the files.
 */
final class SharedJvm {
  private static final Logger LOG = LoggerFactory.getLogger(SharedJvm.class);

  private final Path place;
  private final Launch.Terms terms;
  private final Deque<PrintStream> relays = new ConcurrentLinkedDeque<>();
  private final ExecutorService threads = Executors.newCachedThreadPool();

  SharedJvm(Path place, Launch.Terms terms) {
    this.place = place;
    this.terms = terms;
  }

  /**
   * Returns once Terraform has ended and so has each launch. It runs {@code ending} between the
   * two.
   */
  void serve(Runnable ending) {
    ProcessLog.divert(relays::peekLast);
    threads.execute(
        () ->
            new BufferedReader(new InputStreamReader(new FileInputStream(FileDescriptor.in), UTF_8))
                .lines()
                .takeWhile(line -> !line.isEmpty())
                .forEach(pid -> threads.execute(() -> launch(Long.parseLong(pid)))));
    try {
      while (terms.parent().isAlive()) {
        Thread.sleep(Launch.LIFE_CHECK.toMillis() / 4);
      }
      ending.run();
      // An empty request ends the reader. The JVM is slow to exit while a thread is blocked in a
      // read.
      try (RandomAccessFile requests =
          new RandomAccessFile(place.resolve("requests").toFile(), "rw")) {
        requests.write('\n');
      }
      threads.shutdown();
      threads.awaitTermination(Launch.TIME_TO_CLOSE.toMillis(), TimeUnit.MILLISECONDS);
    } catch (IOException | InterruptedException e) {
      LOG.debug("Ending without waiting for the launches: {}", e.toString());
    }
  }

  private void launch(long pid) {
    Path answer = place.resolve(pid + ".out");
    try (PrintStream relay = open(answer)) {
      Launch launch;
      String handshake = "";
      // The handshake must come first, so what is logged before it is held back.
      ByteArrayOutputStream early = new ByteArrayOutputStream();
      PrintStream holding = new PrintStream(early, true, UTF_8);
      relays.add(holding);
      try {
        launch = new Launch(terms, Files.readString(place.resolve(pid + ".pem")));
        Files.delete(answer);
        handshake = launch.start();
      } finally {
        // An empty line sends the script on to a JVM of its own.
        relay.println(handshake);
        relays.remove(holding);
      }
      relays.add(relay);
      early.writeTo(relay);
      try {
        launch.await(() -> ProcessHandle.of(pid).isPresent());
        // Terraform would otherwise wait two seconds for a client that hangs as it closes, and then
        // complain.
        CompletableFuture.supplyAsync(launch::end, task -> new Thread(task).start())
            .completeOnTimeout(true, Launch.TIME_TO_CLOSE.toMillis(), TimeUnit.MILLISECONDS)
            .join();
      } finally {
        relays.remove(relay);
      }
    } catch (IOException e) {
      LOG.warn("Cannot serve the launch of process {}: {}", pid, e.toString());
    }
  }

  /**
   * Opening a pipe to write waits for a reader, who may have been killed. So this is a reader for
   * that moment.
   */
  private static PrintStream open(Path pipe) throws IOException {
    try (RandomAccessFile unused = new RandomAccessFile(pipe.toFile(), "rw")) {
      return new PrintStream(new FileOutputStream(pipe.toFile()), true, UTF_8);
    }
  }
}
