package dev.loam.expressions.eval;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** A regular expression that pays for each character as it looks at it. */
final class Regex {
  private static final int MAX_PROGRAM = 10_000;
  private static final int MAX_BEFORE_COMPILING = 5_000_000;
  private static final java.util.regex.Pattern REPEAT =
      java.util.regex.Pattern.compile("(\\)?)\\{(?:\\d*,)?(\\d{1,4}),?}");
  private static final Map<String, Pattern> COMPILED = new ConcurrentHashMap<>();
  private static final int MOST_KEPT = 200;

  private final Pattern pattern;
  private final Budget budget;
  private long unpaid;

  Regex(String text, Budget budget) {
    this.budget = budget;
    if (COMPILED.size() > MOST_KEPT) {
      COMPILED.clear();
    }
    pattern = COMPILED.computeIfAbsent(text, this::compile);
  }

  private Pattern compile(String text) {
    // The compiler writes out each repetition, and those of groups multiply.
    double groups = 1;
    double longest = 1;
    for (var repeat = REPEAT.matcher(text); repeat.find(); ) {
      int count = Math.max(1, Integer.parseInt(repeat.group(2)));
      groups *= repeat.group(1).isEmpty() ? 1 : count;
      longest = Math.max(longest, repeat.group(1).isEmpty() ? count : 1);
    }
    try {
      if (text.length() <= MAX_PROGRAM
          && text.length() * groups * longest <= MAX_BEFORE_COMPILING) {
        Pattern compiled = Pattern.compile(text);
        budget.spend(10L * compiled.programSize());
        if (compiled.programSize() <= MAX_PROGRAM) {
          return compiled;
        }
      }
    } catch (PatternSyntaxException e) {
      throw new IllegalArgumentException(e.getMessage(), e);
    }
    throw new Budget.Exceeded(MAX_PROGRAM + " instructions in a regular expression");
  }

  boolean isIn(String text) {
    return matcher(text).find();
  }

  /** Returns how long a text can get if each match is replaced with something. */
  long lengthAfterReplacing(String text, String replacement) {
    long groups = replacement.chars().filter(each -> each == '\\').count();
    long length = text.length();
    for (Matcher matcher = matcher(text); matcher.find(); budget.spend(1)) {
      length += replacement.length() + (groups - 1) * (matcher.end() - matcher.start());
    }
    return length;
  }

  private Matcher matcher(String text) {
    int price = pattern.programSize();
    return pattern.matcher(
        new CharSequence() {
          @Override
          public int length() {
            return text.length();
          }

          @Override
          public char charAt(int index) {
            unpaid += price;
            budget.scan(unpaid);
            unpaid %= Budget.CHARACTERS_PER_STEP;
            return text.charAt(index);
          }

          @Override
          public CharSequence subSequence(int start, int end) {
            return text.substring(start, end);
          }

          @Override
          public String toString() {
            return text;
          }
        });
  }
}
