package dev.loam.engine.provider;

import dev.loam.api.ProviderFunction;
import dev.loam.engine.binding.Annotations;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.binding.Mistakes;
import dev.loam.engine.binding.Model;
import dev.loam.engine.binding.Reflection;
import dev.loam.engine.binding.ResultType;
import dev.loam.engine.binding.Role;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.plan.Validation;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.util.List;

/** A provider function with its signature. */
final class BoundFunction {
  final FunctionType signature;
  private final String name;
  final ProviderFunction<Object, Object> function;
  final Model parameters;
  final ResultType result;

  BoundFunction(String name, ProviderFunction<?, ?> function, Mistakes mistakes) {
    this.name = name;
    this.function = Declared.erase(function);
    Class<?> type = function.getClass();
    List<java.lang.reflect.Type> types = Reflection.typeArguments(type, ProviderFunction.class);
    if (!(types.get(0) instanceof Class<?> record) || !Reflection.hasComponents(record)) {
      throw new DefinitionException(
          type.getSimpleName(),
          "its arguments must be a record or a data class, whose components are the parameters in"
              + " order");
    }
    parameters = Model.of(record, Role.PARAMETERS, mistakes);
    Declared.refuseWriteOnly(parameters.schema(), record.getSimpleName(), mistakes);
    result = new ResultType(types.get(1), type.getSimpleName() + ".call", mistakes);
    Schema described = Annotations.describe(parameters.schema(), type, mistakes);
    signature =
        new FunctionType(
            parameters.members(),
            parameters.isVariadic(),
            result.type(),
            described.description(),
            described.deprecation());
  }

  Value call(Session session, Value arguments, Call call) {
    return session.guard(
        "call " + name,
        parameters.schema(),
        List.of(arguments),
        call,
        () -> {
          Validation.check(parameters.schema(), arguments, call);
          return result.encode(function.call(parameters.decode(arguments)));
        });
  }
}
