package dev.loam.samples.service;

import io.swagger.v3.oas.annotations.OpenAPIDefinition;
import io.swagger.v3.oas.annotations.enums.SecuritySchemeType;
import io.swagger.v3.oas.annotations.info.Info;
import io.swagger.v3.oas.annotations.security.SecurityScheme;
import io.swagger.v3.oas.annotations.servers.Server;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.context.annotation.Bean;
import org.springframework.http.HttpStatus;

/** Serves the API, and its document at {@code /v3/api-docs}. */
@SpringBootApplication(proxyBeanMethods = false)
@OpenAPIDefinition(info = @Info(title = "Platform", version = "1"), servers = @Server(url = "/"))
@SecurityScheme(name = "bearer", type = SecuritySchemeType.HTTP, scheme = "bearer")
public class PlatformService {
  /** Starts the service. */
  public static void main(String[] arguments) {
    SpringApplication.run(PlatformService.class, arguments);
  }

  @Bean
  Filter login(@Value("${platform.token:let-me-in}") String token) {
    return (request, response, chain) -> {
      HttpServletRequest http = (HttpServletRequest) request;
      if (http.getRequestURI().startsWith("/api/")
          && !("Bearer " + token).equals(http.getHeader("Authorization"))) {
        ((HttpServletResponse) response).sendError(HttpStatus.UNAUTHORIZED.value());
      } else {
        chain.doFilter(request, response);
      }
    };
  }
}
