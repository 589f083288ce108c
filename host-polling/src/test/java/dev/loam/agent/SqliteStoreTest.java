package dev.loam.agent;

import dev.loam.fixtures.StoreContract;

class SqliteStoreTest extends StoreContract {
  @Override
  protected String user() {
    return System.getProperty("user.name");
  }
}
