package dev.loam.samples.local;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.loam.api.Batchable;
import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.model.Description;
import dev.loam.api.model.Matches;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** A line in a text file. Many lines of one file are read and written together. */
@Description("A line in a text file whose other lines are left alone.")
final class LocalLine implements Batchable<LocalLine.Spec, None> {
  record Spec(
      @Description("The file, which is made for its first line and deleted with its last.")
          Path filename,
      @Description("The line, without its end.") @Matches("[^\\r\\n]+") String line) {}

  @Override
  public None create(Spec spec, Context context) throws IOException {
    edit(spec.filename(), List.of(), List.of(spec.line()), context);
    return None.NONE;
  }

  @Override
  public Optional<State<Spec, None>> read(State<Spec, None> last, Context context)
      throws IOException {
    return within(lines(last.spec().filename()), last);
  }

  @Override
  public void delete(State<Spec, None> last, Context context) throws IOException {
    edit(last.spec().filename(), List.of(last.spec().line()), List.of(), context);
  }

  @Override
  public void readAll(List<Lookup<Spec, None>> lookups) {
    lookups.stream()
        .collect(Collectors.groupingBy(lookup -> lookup.last().spec().filename()))
        .forEach(
            (file, group) -> {
              try {
                List<String> lines = lines(file);
                group.forEach(lookup -> lookup.found(within(lines, lookup.last())));
              } catch (IOException e) {
                group.forEach(lookup -> lookup.failed(e));
              }
            });
  }

  @Override
  public void applyAll(List<Change<Spec, None>> changes) {
    // With no update method, each change has either a prior state or a spec.
    changes.stream()
        .collect(
            Collectors.groupingBy(
                change ->
                    change.spec().orElseGet(() -> change.prior().orElseThrow().spec()).filename()))
        .forEach(
            (file, group) -> {
              try {
                edit(
                    file,
                    group.stream()
                        .flatMap(change -> change.prior().stream())
                        .map(prior -> prior.spec().line())
                        .toList(),
                    group.stream()
                        .flatMap(change -> change.spec().stream())
                        .map(Spec::line)
                        .sorted()
                        .toList(),
                    group.get(0).context());
                group.forEach(
                    change ->
                        change
                            .spec()
                            .ifPresentOrElse(spec -> change.written(None.NONE), change::deleted));
              } catch (IOException e) {
                group.forEach(change -> change.failed(e));
              }
            });
  }

  private static Optional<State<Spec, None>> within(List<String> lines, State<Spec, None> line) {
    return lines.contains(line.spec().line()) ? Optional.of(line) : Optional.empty();
  }

  private synchronized void edit(
      Path file, List<String> removed, List<String> added, Context context) throws IOException {
    List<String> lines = new ArrayList<>(lines(file));
    boolean changed = lines.removeAll(removed);
    for (String line : added) {
      changed |= !lines.contains(line) && lines.add(line);
    }
    if (changed && lines.isEmpty()) {
      Files.delete(file);
    } else if (changed) {
      String end =
          Files.exists(file) && Files.readString(file).contains("\r\n")
              ? "\r\n"
              : System.lineSeparator();
      // A stream cannot be interrupted as a channel can, so a cancellation cannot leave half a
      // file.
      try (OutputStream out = new FileOutputStream(file.toFile())) {
        out.write(lines.stream().map(line -> line + end).collect(joining()).getBytes(UTF_8));
      }
      context.progress("wrote " + file + " once for " + (removed.size() + added.size()) + " lines");
    }
  }

  private synchronized List<String> lines(Path file) throws IOException {
    try {
      return Files.readAllLines(file);
    } catch (NoSuchFileException e) {
      return List.of();
    }
  }
}
