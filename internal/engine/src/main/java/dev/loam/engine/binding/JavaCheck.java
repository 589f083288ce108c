package dev.loam.engine.binding;

import dev.loam.api.model.ValidatedBy;
import dev.loam.api.model.Validator;
import dev.loam.engine.diagnostic.DiagnosticText;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.schema.AttributePath;
import dev.loam.schema.Constraint;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.lang.reflect.AnnotatedElement;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Checks that a configured value fits its Java type, and passes the author's validator if there is
 * one.
 */
final class JavaCheck implements Constraint {
  private final Binding.Decoder decoder;
  private final @Nullable Validator<Object> validator;
  private final Class<?> type;

  JavaCheck(
      Binding.Decoder decoder,
      java.lang.reflect.Type type,
      @Nullable AnnotatedElement annotations,
      String place) {
    this.decoder = decoder;
    this.type = Reflection.boxed(Reflection.raw(AttributeMember.unwrapOptional(type)));
    ValidatedBy declared =
        annotations == null ? null : annotations.getAnnotation(ValidatedBy.class);
    if (declared != null) {
      AttributeMember.checkWorksOn(
          declared.value(), Validator.class, AttributeMember.unwrapOptional(type), place);
    }
    this.validator = declared == null ? null : Reflection.instantiate(declared.value(), place);
  }

  @Override
  public String description() {
    return "";
  }

  @Override
  public void check(Value value, BiConsumer<AttributePath, String> problems) {
    if (!value.isWhollyKnown()) {
      return;
    }
    try {
      Binding.attempt(
          AttributePath.ROOT,
          () -> {
            Object decoded = decode(value);
            if (validator != null) {
              validator.validate(decoded);
            }
            return decoded;
          });
    } catch (Failure e) {
      Diagnostic error = e.errors().get(0);
      problems.accept(error.path(), DiagnosticText.problem(error));
    }
  }

  @Override
  public List<Diagnostic> warnings(Value value) {
    Validator<Object> own = validator;
    return own == null || !value.isWhollyKnown()
        ? List.of()
        : Binding.attempt(AttributePath.ROOT, () -> own.warnings(decode(value)));
  }

  private Object decode(Value value) {
    Object decoded = decoder.decode(value, AttributePath.ROOT);
    return decoded instanceof Optional<?> optional ? optional.orElseThrow() : decoded;
  }

  /** Tells hosts with an integer type of their own, such as Kubernetes, when to use it. */
  @Override
  public Map<String, Value> keywords(Type stored) {
    boolean whole =
        stored.equals(Type.NUMBER)
            && List.of(Byte.class, Short.class, Integer.class, Long.class).contains(type);
    return whole ? Map.of("type", Value.of("integer")) : Map.of();
  }
}
