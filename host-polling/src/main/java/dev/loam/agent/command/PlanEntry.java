package dev.loam.agent.command;

import dev.loam.reconciler.change.Cause;
import dev.loam.reconciler.change.Change;
import java.util.List;

/** Words one change as a plan shows it: a heading, its losses, and a line for each value. */
final class PlanEntry {
  private PlanEntry() {}

  /**
   * Returns the entry, in the printer's colours.
   *
   * @param but why the change will not be made, such as "held", or empty
   */
  static String text(
      Printer printer, String address, Change change, List<String> lines, String but) {
    String heading =
        switch (change.action()) {
          case CREATE -> "+ " + address + " will be created";
          case RECREATE -> "+ " + address + " is gone and will be created again";
          case REPLACE ->
              "-/+ "
                  + address
                  + (change.cause() == Cause.TRIGGER
                      ? " has a change in replace_triggered_by and"
                      : change.replacedBy().isEmpty() ? " is tainted and" : "")
                  + " will be replaced";
          case DELETE -> "- " + address + " will be destroyed";
          case RETIRE -> "- the deposed object of " + address + " will be destroyed";
          case FORGET -> ". " + address + " will be kept, and no longer managed";
          case RESTORE ->
              "~ " + address + " will be restored to how it was found, and no longer managed";
          default -> "~ " + address + " will be updated";
        };
    StringBuilder text =
        new StringBuilder(
            printer.paint(
                Printer.Tone.STRONG,
                but.isEmpty()
                    ? heading
                    : heading.replace(" will be ", " would be ") + ", but is " + but));
    if (change.action() == Change.Action.UPDATE) {
      change
          .harms()
          .forEach(
              harm ->
                  text.append("\n    ")
                      .append(printer.paint(Printer.Tone.BAD, "# " + harm.loss())));
    }
    for (String line : change.action() == Change.Action.FORGET ? List.<String>of() : lines) {
      char sign = line.strip().charAt(0);
      text.append("\n    ")
          .append(
              printer.paint(
                  sign == '+'
                      ? Printer.Tone.GOOD
                      : sign == '-' ? Printer.Tone.BAD : Printer.Tone.NOTABLE,
                  line));
    }
    return text.append('\n').toString();
  }
}
