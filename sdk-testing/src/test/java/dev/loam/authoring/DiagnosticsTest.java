package dev.loam.authoring;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.Context;
import dev.loam.api.None;
import dev.loam.api.PlanRule;
import dev.loam.api.ProviderException;
import dev.loam.api.RejectedException;
import dev.loam.api.Secret;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Default;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.ValidatedBy;
import dev.loam.api.model.Validator;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.diagnostic.Failure;
import dev.loam.engine.provider.ProviderDefinition;
import dev.loam.schema.Diagnostic;
import dev.loam.schema.Type;
import dev.loam.schema.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;

class DiagnosticsTest {
  static final class Names implements Validator<String> {
    @Override
    public void validate(String name) {
      if (name.contains("!")) {
        throw new ProviderException(
            List.of(Diagnostic.of("Too loud", "No shouting."), Diagnostic.of("Not a name", "")));
      }
    }

    @Override
    public List<Diagnostic> warnings(String name) {
      return name.contains(".")
          ? List.of(Diagnostic.of("Dotted name", name + " clashes in metrics."))
          : List.of();
    }
  }

  record Spec(
      @Replaces @ValidatedBy(Names.class) String name,
      @Default("1") int partitions,
      Optional<Secret<String>> token,
      WriteOnly<String> password) {}

  private Consumer<Context> onWrite = context -> {};

  private final Fake<Spec, None> fake =
      new Fake.Plain<Spec>() {
        @Override
        None results(Spec spec, Context context) {
          onWrite.accept(context);
          return None.NONE;
        }
      };

  private Engine ruled(PlanRule<Spec, None, None> rule) {
    return new Engine(fake.provider(options -> options.plan(rule)));
  }

  @Test
  void aRuleSeesTheConfigurationAsWritten() {
    List<Value> seen = new ArrayList<>();
    ruled(
            plan ->
                seen.addAll(
                    List.of(
                        plan.configured("partitions"),
                        plan.planned("partitions"),
                        plan.configured("password"),
                        plan.planned("password"))))
        .plan("{'name': 'a', 'password': 'hunter22'}");
    assertThat(seen)
        .containsExactly(
            Value.nullOf(Type.NUMBER),
            Value.of(1),
            Value.of("hunter22"),
            Value.nullOf(Type.STRING));
  }

  @Test
  void aRuleSeesWhetherTheObjectIsReplaced() {
    List<Boolean> seen = new ArrayList<>();
    Engine engine =
        ruled(
            plan -> {
              if (plan.planned("partitions").equals(Value.of(9))) {
                plan.replaceOn("partitions");
              }
              seen.add(plan.isReplacement());
            });
    engine.apply("{'name': 'a'}");
    engine.plan("{'name': 'a', 'partitions': 2}");
    engine.plan("{'name': 'b'}");
    engine.plan("{'name': 'a', 'partitions': 9}");
    assertThat(seen).containsExactly(false, false, true, true);
  }

  @Test
  void privateStatePassesBetweenRulesAndChanges() {
    onWrite = context -> context.privateState().merge("trail", "w", String::concat);
    List<String> seen = new ArrayList<>();
    Engine engine =
        ruled(plan -> seen.add(plan.privateState().merge("trail", "p", String::concat)));
    engine.apply("{'name': 'a'}");
    engine.plan("{'name': 'a', 'partitions': 2}");
    assertThat(seen).containsExactly("p", "pwp");
  }

  @Test
  void aValidatorWarnsAtItsAttribute() {
    Engine engine = new Engine(fake.provider());
    engine.plan("{'name': 'a.hunter22', 'password': 'hunter22'}");
    assertThat(engine.call.warnings())
        .containsExactly(
            Diagnostic.of("Dotted name", "a.(sensitive) clashes in metrics.").at("name"));
  }

  @Test
  void aValidatorReportsSeveralErrorsAtOnce() {
    assertThatThrownBy(() -> new Engine(fake.provider()).plan("{'name': 'a!'}"))
        .isInstanceOfSatisfying(
            Failure.class,
            failure ->
                assertThat(failure.errors())
                    .containsExactly(
                        Diagnostic.of("Too loud", "No shouting.").at("name"),
                        Diagnostic.of("Not a name", "").at("name")));
  }

  @Test
  void aChangeReportsSeveralErrorsWithoutTheirSecrets() {
    onWrite =
        context -> {
          context.warn(Diagnostic.of("Weak token-1234", "").at("token"));
          throw new RejectedException(
              List.of(
                  Diagnostic.of("Taken", "").at("name"),
                  Diagnostic.of("Expired", "token-1234 is old.").at("token")));
        };
    Engine engine = new Engine(fake.provider());
    Failure failure = engine.apply("{'name': 'a', 'token': 'token-1234'}").failure().orElseThrow();
    assertThat(failure.effect()).isEqualTo(Failure.Effect.REJECTED);
    assertThat(failure.errors())
        .containsExactly(
            Diagnostic.of("Taken", "").at("name"),
            Diagnostic.of("Expired", "(sensitive) is old.").at("token"));
    assertThat(engine.call.warnings())
        .containsExactly(Diagnostic.of("Weak (sensitive)", "").at("token"));
  }

  @Test
  void anErrorAtAMisspeltAttributeKeepsItsMessageAndGivesTheNearestName() {
    onWrite =
        context -> {
          throw new RejectedException("too many").at("partitons");
        };
    assertThat(new Engine(fake.provider()).apply("{'name': 'a'}").failure().orElseThrow())
        .hasMessageContainingAll("too many", "Did you mean partitions?");
  }

  @Test
  void theBuildFindsANameThatARuleMisspellsOnlyInAnUpdate() {
    PlanRule<Spec, None, None> misspelt =
        plan -> {
          if (plan.prior().isPresent() && !plan.isDestroy() && plan.changes("partitons")) {
            plan.warn("Keys will move.");
          }
        };
    assertThatThrownBy(
            new ProviderDefinition(fake.provider(options -> options.plan(misspelt)), "")
                ::checkForBuild)
        .isInstanceOf(DefinitionException.class)
        .hasMessageContaining("Did you mean partitions?");
  }

  @Test
  void theBuildAcceptsARuleThatRefusesAnObjectWithNoValues() {
    PlanRule<Spec, None, None> strict = plan -> plan.warn(plan.spec().orElseThrow().name().strip());
    assertThatCode(
            new ProviderDefinition(fake.provider(options -> options.plan(strict)), "")
                ::checkForBuild)
        .doesNotThrowAnyException();
  }
}
