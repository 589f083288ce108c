package dev.loam.reconciler.change;

import dev.loam.engine.value.Json;
import dev.loam.engine.value.JsonObject;
import dev.loam.schema.Value;
import java.util.List;

/** What an approval of one resource's plan covers. It has keyed digests, and none of the values. */
public final class PlanOutline {
  private final Value json;

  private PlanOutline(Value json) {
    this.json = json;
  }

  public static PlanOutline of(ResourcePlan shown, String key) {
    return new PlanOutline(
        new JsonObject()
            .put(
                "steps",
                shown.steps().stream()
                    .map(step -> StepOutline.of(step, text -> Digests.of(key, text)).json())
                    .toList())
            .put("objections", causes(shown, key))
            .build());
  }

  /** Reads what {@link #print} wrote. */
  public static PlanOutline parse(String text) {
    return new PlanOutline(Json.parse(text));
  }

  public String print() {
    return Json.print(json);
  }

  /** Returns whether the plan that was shown has each of the steps and objections of another. */
  public boolean covers(ResourcePlan plan, String key) {
    return json.get("objections").elements().stream()
            .map(Value::asString)
            .toList()
            .containsAll(causes(plan, key))
        && plan.changes().stream()
            .allMatch(
                step ->
                    json.get("steps").elements().stream()
                        .anyMatch(
                            shown ->
                                new StepOutline(shown)
                                    .covers(step, text -> Digests.of(key, text))));
  }

  private static List<String> causes(ResourcePlan plan, String key) {
    return plan.objections().stream().map(objection -> Digests.of(key, objection.cause())).toList();
  }
}
