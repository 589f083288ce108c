package dev.loam.samples.service;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Predicate;
import org.springframework.data.domain.Page;
import org.springframework.data.domain.PageImpl;
import org.springframework.data.domain.Pageable;
import org.springframework.http.HttpStatus;
import org.springframework.web.server.ResponseStatusException;

/** Rows in memory, where a real service would have a repository. */
final class Table<K extends Comparable<K>, T> {
  private final Map<K, T> rows = new ConcurrentSkipListMap<>();

  T get(K key) {
    return Optional.ofNullable(rows.get(key))
        .orElseThrow(() -> new ResponseStatusException(HttpStatus.NOT_FOUND));
  }

  T put(K key, T row) {
    rows.put(key, row);
    return row;
  }

  void remove(K key) {
    get(key);
    rows.remove(key);
  }

  void refuseIfAny(Predicate<T> clashes) {
    if (rows.values().stream().anyMatch(clashes)) {
      throw new ResponseStatusException(HttpStatus.CONFLICT, "That name is taken");
    }
  }

  Page<T> page(Pageable page) {
    List<T> all = List.copyOf(rows.values());
    return new PageImpl<>(
        all.stream().skip(page.getOffset()).limit(page.getPageSize()).toList(), page, all.size());
  }
}
