package dev.loam.samples.kafka;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.RejectedException;
import dev.loam.api.State;
import dev.loam.api.Updatable;
import dev.loam.api.WriteOnly;
import dev.loam.api.model.Description;
import dev.loam.api.model.OneOf;
import dev.loam.api.model.Range;
import dev.loam.api.model.Replaces;
import dev.loam.api.model.Required;
import dev.loam.api.model.Size;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.clients.admin.ScramCredentialInfo;
import org.apache.kafka.clients.admin.ScramMechanism;
import org.apache.kafka.clients.admin.UserScramCredentialDeletion;
import org.apache.kafka.clients.admin.UserScramCredentialUpsertion;
import org.immutables.value.Value;
import org.immutables.value.Value.Immutable;

@Description(
    "A user's password for one SCRAM mechanism. It reaches Kafka only as a salted hash, and is"
        + " never stored.")
final class ScramCredentials
    implements Updatable<ScramCredentials.CredentialSpec, None>,
        Importable<ScramCredentials.Id, ScramCredentials.CredentialSpec, None>,
        Findable<ScramCredentials.CredentialSpec, None> {
  private static final String ALTER = "ALTER on the cluster";

  @Immutable
  interface CredentialSpec {
    @Replaces
    @Size(min = 1)
    String username();

    @Replaces
    @OneOf({"SCRAM-SHA-256", "SCRAM-SHA-512"})
    @Value.Default
    default Mechanism mechanism() {
      return Mechanism.SCRAM_SHA_512;
    }

    @Range(min = 4096, max = 16384)
    @Value.Default
    default int iterations() {
      return 4096;
    }

    @Required
    @Size(min = 1)
    WriteOnly<String> password();
  }

  record Id(String username, Mechanism mechanism) {}

  private final Cluster cluster;

  ScramCredentials(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public None create(CredentialSpec spec, Context context) throws InterruptedException {
    if (find(spec, context).isPresent()) {
      throw Errors.exists("A password for " + spec.username()).at("username");
    }
    return set(spec);
  }

  /** Another number of iterations needs the password again too. */
  @Override
  public None update(CredentialSpec spec, State<CredentialSpec, None> prior, Context context)
      throws InterruptedException {
    return set(spec);
  }

  private None set(CredentialSpec spec) throws InterruptedException {
    String password =
        spec.password()
            .reveal()
            .orElseThrow(
                () ->
                    new RejectedException("this change needs the password, so it cannot be ignored")
                        .at("password"));
    UserScramCredentialUpsertion upsertion =
        new UserScramCredentialUpsertion(
            spec.username(),
            new ScramCredentialInfo(scram(spec.mechanism()), spec.iterations()),
            password);
    cluster.change(ALTER, admin -> admin.alterUserScramCredentials(List.of(upsertion)).all());
    return None.NONE;
  }

  @Override
  public Optional<None> find(CredentialSpec spec, Context context) throws InterruptedException {
    return read(State.of(spec, None.NONE), context).map(State::status);
  }

  @Override
  public Optional<State<CredentialSpec, None>> read(
      State<CredentialSpec, None> last, Context context) throws InterruptedException {
    return load(new Id(last.spec().username(), last.spec().mechanism()), context);
  }

  @Override
  public Optional<State<CredentialSpec, None>> load(Id id, Context context)
      throws InterruptedException {
    return cluster
        .find(
            "DESCRIBE on the cluster",
            admin ->
                admin
                    .describeUserScramCredentials(List.of(id.username()))
                    .description(id.username())
                    .thenApply(
                        user ->
                            user.credentialInfos().stream()
                                .filter(
                                    credential -> credential.mechanism() == scram(id.mechanism()))
                                .findAny()))
        .map(
            credential ->
                State.of(
                    ImmutableCredentialSpec.builder()
                        .username(id.username())
                        .mechanism(id.mechanism())
                        .iterations(credential.iterations())
                        .password(WriteOnly.absent())
                        .build(),
                    None.NONE));
  }

  @Override
  public void delete(State<CredentialSpec, None> last, Context context) throws Exception {
    UserScramCredentialDeletion deletion =
        new UserScramCredentialDeletion(last.spec().username(), scram(last.spec().mechanism()));
    cluster.delete(
        ALTER,
        admin -> admin.alterUserScramCredentials(List.of(deletion)).all(),
        this,
        last,
        context);
  }

  private static ScramMechanism scram(Mechanism mechanism) {
    return ScramMechanism.fromMechanismName(mechanism.saslName());
  }
}
