package dev.loam.openapi.source;

import com.palantir.javapoet.ClassName;
import com.palantir.javapoet.CodeBlock;
import dev.loam.openapi.config.Entry;
import dev.loam.openapi.resource.Call;
import dev.loam.openapi.resource.Clearing;
import dev.loam.openapi.resource.Listing;
import dev.loam.openapi.resource.ResourceModel;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Writes the expression that describes a resource's endpoints, without what the library assumes
 * anyway.
 */
final class EndpointsCode {
  private EndpointsCode() {}

  static CodeBlock of(ResourceModel resource) {
    ClassName endpoints = Java.http("Endpoints");
    String object = resource.object().template();
    String collection = object.replaceFirst("/[^/?]+(/?(\\?.*)?)$", "$1");
    Map<String, String> usual =
        Map.of(
            "create",
            "POST " + collection,
            "read",
            "GET " + object,
            "update",
            (resource.isSingle() ? "PUT " : "PATCH ") + object,
            "delete",
            resource.isSingle() ? "" : "DELETE " + object,
            "list",
            "GET " + collection);
    CodeBlock.Builder code =
        CodeBlock.builder()
            .add("$T.$L($S)", endpoints, resource.isSingle() ? "single" : "at", object);
    resource
        .calls()
        .forEach(
            (role, call) -> {
              if (!call.toString().equals(usual.get(role))) {
                code.add(
                    "\n.$L($S)",
                    role,
                    call.template().equals(object) ? call.method() : call.toString());
              }
            });
    if (!resource.calls().containsKey("read")) {
      code.add("\n.readFromList()");
    }
    if (!resource.calls().containsKey("delete") && !resource.isSingle()) {
      code.add("\n.neverDelete()");
    }
    resource.settings().forEach((method, text) -> code.add("\n.$L($S)", method, text));
    resource
        .requestEnvelopes()
        .forEach(
            (operation, key) ->
                code.add("\n.requestEnvelope($T.$L, $S)", Java.api("Operation"), operation, key));
    resource.unique().ifPresent(field -> code.add("\n.unique($S)", field.member()));
    Call update = resource.calls().get("update");
    if (update != null) {
      resource.send().ifPresent(send -> code.add("\n.send($T.Send.$L)", endpoints, send));
      if (resource.clearing() != (update.method().equals("PUT") ? Clearing.OMIT : Clearing.NULL)) {
        code.add("\n.clearWith($T.Clear.$L)", endpoints, resource.clearing());
      }
    }
    resource
        .paging()
        .filter(paging -> !paging.equals(new Listing("byLink", List.of(), Optional.empty())))
        .ifPresent(
            paging ->
                code.add(
                    "\n.paging($T.$L($L)$L)",
                    Java.http("Paging"),
                    paging.method(),
                    Java.strings(paging.arguments()),
                    paging
                        .itemsAt()
                        .map(keys -> CodeBlock.of(".itemsAt($S)", keys))
                        .orElse(CodeBlock.of(""))));
    resource.entry().map("job").ifPresent(job -> code.add("\n.job($L)", job(job)));
    return code.build();
  }

  private static CodeBlock job(Entry job) {
    if (job.text("path").filter(path -> !path.startsWith("/")).isPresent()) {
      throw job.mistake("path", "a job's path starts with /");
    }
    if (job.text("status").isPresent() == job.texts("done").isEmpty()) {
      throw job.mistake("status", "a job takes status and done together");
    }
    CodeBlock where =
        job.text("path")
            .map(path -> CodeBlock.of("$T.at($S)", Java.http("Job"), path))
            .orElse(CodeBlock.of("$T.standard()", Java.http("Job")));
    return job.text("status")
        .map(
            keys ->
                CodeBlock.of(
                    "$L.statusAt($S, $T.of($L), $T.of($L))",
                    where,
                    keys,
                    List.class,
                    Java.strings(job.texts("done")),
                    List.class,
                    Java.strings(job.texts("failed"))))
        .orElse(where);
  }
}
