package dev.loam.samples.kafka;

import dev.loam.api.Context;
import dev.loam.api.Findable;
import dev.loam.api.Importable;
import dev.loam.api.None;
import dev.loam.api.State;
import dev.loam.api.model.Description;
import dev.loam.api.model.Matches;
import dev.loam.api.model.Size;
import java.util.List;
import java.util.Optional;
import org.apache.kafka.common.acl.AccessControlEntry;
import org.apache.kafka.common.acl.AclBinding;
import org.apache.kafka.common.acl.AclOperation;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.immutables.value.Value;
import org.immutables.value.Value.Immutable;

@Description("One rule that allows or denies an operation to a principal.")
final class Acls implements Importable<Acls.Id, Acls.AclSpec, None>, Findable<Acls.AclSpec, None> {
  private static final String ALTER = "ALTER on the cluster";

  // Kafka's own enums also have ANY and MATCH, which in a delete would match other people's rules.
  enum ResourceType {
    TOPIC,
    GROUP,
    CLUSTER,
    TRANSACTIONAL_ID,
    DELEGATION_TOKEN,
    USER
  }

  enum PatternType {
    LITERAL,
    PREFIXED
  }

  enum Operation {
    ALL,
    READ,
    WRITE,
    CREATE,
    DELETE,
    ALTER,
    DESCRIBE,
    CLUSTER_ACTION,
    DESCRIBE_CONFIGS,
    ALTER_CONFIGS,
    IDEMPOTENT_WRITE,
    CREATE_TOKENS,
    DESCRIBE_TOKENS
  }

  enum Permission {
    ALLOW,
    DENY
  }

  @Immutable
  interface AclSpec {
    ResourceType resourceType();

    @Description("A name or a prefix, * for all, or kafka-cluster for the cluster.")
    @Size(min = 1)
    String resourceName();

    @Value.Default
    default PatternType patternType() {
      return PatternType.LITERAL;
    }

    @Description("Such as User:alice.")
    @Matches("[^:]+:.+")
    String principal();

    @Description("The client's IP address, or * for any.")
    @Value.Default
    default String host() {
      return "*";
    }

    Operation operation();

    @Value.Default
    default Permission permission() {
      return Permission.ALLOW;
    }
  }

  record Id(
      ResourceType resourceType,
      String resourceName,
      PatternType patternType,
      String principal,
      String host,
      Operation operation,
      Permission permission) {}

  private final Cluster cluster;

  Acls(Cluster cluster) {
    this.cluster = cluster;
  }

  @Override
  public None create(AclSpec spec, Context context) throws InterruptedException {
    if (find(spec, context).isPresent()) {
      throw Errors.exists("This ACL");
    }
    cluster.change(ALTER, admin -> admin.createAcls(List.of(binding(spec))).all());
    return None.NONE;
  }

  @Override
  public Optional<None> find(AclSpec spec, Context context) throws InterruptedException {
    return cluster.find(
        "DESCRIBE on the cluster",
        admin ->
            admin
                .describeAcls(binding(spec).toFilter())
                .values()
                .thenApply(rules -> rules.stream().findAny().map(any -> None.NONE)));
  }

  @Override
  public Optional<State<AclSpec, None>> read(State<AclSpec, None> last, Context context)
      throws InterruptedException {
    return find(last.spec(), context).map(none -> last);
  }

  @Override
  public Optional<State<AclSpec, None>> load(Id id, Context context) throws InterruptedException {
    return read(
        State.of(
            ImmutableAclSpec.builder()
                .resourceType(id.resourceType())
                .resourceName(id.resourceName())
                .patternType(id.patternType())
                .principal(id.principal())
                .host(id.host())
                .operation(id.operation())
                .permission(id.permission())
                .build(),
            None.NONE),
        context);
  }

  @Override
  public void delete(State<AclSpec, None> last, Context context) throws Exception {
    cluster.delete(
        ALTER,
        admin -> admin.deleteAcls(List.of(binding(last.spec()).toFilter())).all(),
        this,
        last,
        context);
  }

  private static AclBinding binding(AclSpec spec) {
    return new AclBinding(
        new ResourcePattern(
            org.apache.kafka.common.resource.ResourceType.valueOf(spec.resourceType().name()),
            spec.resourceName(),
            org.apache.kafka.common.resource.PatternType.valueOf(spec.patternType().name())),
        new AccessControlEntry(
            spec.principal(),
            spec.host(),
            AclOperation.valueOf(spec.operation().name()),
            AclPermissionType.valueOf(spec.permission().name())));
  }
}
