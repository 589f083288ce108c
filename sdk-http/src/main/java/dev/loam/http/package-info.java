/**
 * A client for JSON APIs whose failures tell Loam what may have happened. Start at {@link
 * dev.loam.http.HttpApi}.
 */
@NullMarked
package dev.loam.http;

import org.jspecify.annotations.NullMarked;
