package dev.loam.reconciler.gate;

import dev.loam.reconciler.change.Breach;
import dev.loam.schema.Value;
import java.util.List;
import java.util.function.Predicate;

/** The rules of a policy file, as the {@link Gate} and {@code loam policy check} ask them. */
public interface Rules {
  /** No policy. */
  Rules NONE =
      new Rules() {
        @Override
        public boolean cover(String type) {
          return false;
        }

        @Override
        public List<Breach> judge(Subject subject) {
          return List.of();
        }
      };

  /**
   * What is to happen to one object.
   *
   * @param actions any of "delete", "create" and "update". With none, the object stays as it is.
   * @param namespace a string, which is empty outside Kubernetes, or an unknown
   * @param isLastLook whether no more will be known before the change is made
   * @param isSecret says whether an attribute has a secret anywhere in it
   */
  record Subject(
      String type,
      String address,
      Value namespace,
      List<String> actions,
      Value before,
      Value after,
      boolean isLastLook,
      Predicate<String> isSecret) {
    @Override
    public String toString() {
      return address;
    }
  }

  /** Returns whether any rule is about a type. */
  boolean cover(String type);

  /**
   * Returns each rule that does not pass. For an object that stays as it is, each is only a
   * warning.
   */
  List<Breach> judge(Subject subject);
}
