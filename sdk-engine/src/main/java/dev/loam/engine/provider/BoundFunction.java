package dev.loam.engine.provider;

import dev.loam.api.ProviderFunction;
import dev.loam.api.model.Variadic;
import dev.loam.engine.binding.DefinitionException;
import dev.loam.engine.binding.Model;
import dev.loam.engine.binding.Reflection;
import dev.loam.engine.binding.ResultType;
import dev.loam.engine.lifecycle.Call;
import dev.loam.engine.lifecycle.FunctionType;
import dev.loam.engine.plan.Validation;
import dev.loam.schema.Schema;
import dev.loam.schema.Value;
import java.lang.reflect.RecordComponent;
import java.util.List;

/** A provider function with its signature. */
final class BoundFunction {
  final FunctionType signature;
  private final String name;
  final ProviderFunction<Object, Object> function;
  final Model parameters;
  final ResultType result;

  BoundFunction(String name, ProviderFunction<?, ?> function) {
    this.name = name;
    this.function = Declared.erase(function);
    Class<?> type = function.getClass();
    List<java.lang.reflect.Type> types = Reflection.typeArguments(type, ProviderFunction.class);
    if (!(types.get(0) instanceof Class<?> record) || !record.isRecord()) {
      throw new DefinitionException(
          type.getSimpleName(),
          "its arguments must be a record, whose components are the parameters in order");
    }
    parameters = Model.ofArguments(record);
    Declared.refuseWriteOnly(parameters.schema(), record.getSimpleName());
    result = new ResultType(types.get(1), type.getSimpleName() + ".call");
    Schema described = Declared.describe(parameters.schema(), type);
    signature =
        new FunctionType(
            parameters.members(),
            isVariadic(record),
            result.type(),
            described.description(),
            described.deprecation());
  }

  private static boolean isVariadic(Class<?> record) {
    RecordComponent[] components = record.getRecordComponents();
    for (int i = 0; i < components.length; i++) {
      if (components[i].isAnnotationPresent(Variadic.class)) {
        if (i < components.length - 1 || components[i].getType() != List.class) {
          throw new DefinitionException(
              record.getSimpleName() + "." + components[i].getName(),
              "only a List that comes last can be @Variadic; move it or change its type");
        }
        return true;
      }
    }
    return false;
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
