package dev.loam.http;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.loam.api.ProviderException;
import dev.loam.fixtures.FakeApi;
import dev.loam.testing.TestContext;
import java.util.Set;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class JobTest {
  private final FakeApi server = new FakeApi();
  private final HttpApi api = HttpApi.at(server.base().resolve("/v1")).build();
  private final TestContext context = new TestContext();

  @AfterEach
  void stop() {
    server.close();
  }

  private Answer run(String begun, Job job) throws Exception {
    server.on("POST /v1/a", begun);
    return api.post("/a").send(context).await(job, context);
  }

  @ParameterizedTest
  @CsvSource(
      delimiterString = "=>",
      quoteCharacter = '`',
      textBlock =
          """
          202 | Operation-Location: /ops/1   => 200 {'status': 'Running'}        => {'status': 'Succeeded'}
          201 | Operation-Location: /ops/1   => 200 {'status': 'Polishing'}      => {'status': 'Succeeded'}
          201 | Azure-AsyncOperation: /ops/1 => 200 {}                           => {'status': 'Succeeded'}
          202 | Location: /ops/1             => 200 {'done': false}              => {'done': true}
          202 | Location: /ops/1             => 200 {'name': 'operations/1'}     => {'done': true}
          202 | Location: /ops/1             => 200 <html>Sign in</html>         => {'state': 'COMPLETED'}
          202 | Location: /ops/1             => 202                              => {'id': 7}
          """)
  void aJobOutsideTheBasePathIsRunningUntilItPlainlyIsNot(String begun, String running, String done)
      throws Exception {
    server.on("GET /ops/1", running, "200 " + done);
    assertThat(run(begun, Job.standard()).text()).isEqualTo(done.replace('\'', '"'));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "{'done': true, 'error': {'message': 'full'}}",
        "{'status': 'Failed', 'error': {'message': 'full'}}",
        "{'status': 'DONE', 'error': {'errors': ['full']}}"
      })
  void aJobThatEndsInAnErrorHasFailed(String ended) {
    server.on("GET /ops/1", "200 " + ended);
    assertThatThrownBy(() -> run("202 | Location: /ops/1", Job.standard()))
        .isInstanceOf(Job.FailedException.class)
        .hasMessageContaining("full");
  }

  @Test
  void aJobAtAnotherServerIsNotFollowed() {
    assertThatThrownBy(() -> run("202 | Location: http://other.invalid/ops/1", Job.standard()))
        .isExactlyInstanceOf(ProviderException.class)
        .hasMessageContaining("another server");
  }

  @Test
  void aJobCanHaveItsOwnPathAndStatuses() throws Exception {
    server.on(
        "GET /v1/operations/a%20b", "200 {'at': {'step': 'done'}}", "200 {'at': {'step': 'live'}}");
    Job job = Job.at("/{+name}").statusAt("at.step", Set.of("live"), Set.of("dead"));
    assertThat(run("200 {'name': 'operations/a b'}", job).text()).contains("live");
    assertThatThrownBy(() -> run("200 {'name': '../x'}", job))
        .hasMessageContaining("cannot be part of the path");
  }

  @Test
  void anObjectsOwnStatusIsNoJobs() throws Exception {
    server.on("GET /v1/a/7", "404", "200 {'status': 'running'}");
    assertThat(run("202 | Location: /v1/a/7", Job.standard()).path()).isEqualTo("/a/7");
  }
}
