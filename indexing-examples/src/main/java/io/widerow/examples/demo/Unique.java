package io.widerow.examples.demo;

import static io.widerow.index.KeyPart.text;
import static io.widerow.query.Condition.where;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.error.UniqueViolationException;
import io.widerow.index.Index;
import java.io.PrintStream;

/** No two accounts can hold one email address, however their writes race. */
final class Unique {
  record Account(int id, String email) {}

  private Unique() {}

  static void run(CqlSession session, String keyspace, PrintStream out) {
    session.execute("CREATE TABLE accounts (id int PRIMARY KEY, email text)");
    Index byEmail = Index.named("by_email").on(text("email").ignoreCase()).unique().build();

    try (IndexedTable<Account> accounts =
        Widerow.on(session).table(keyspace, "accounts", Account.class).indexes(byEmail).open()) {
      out.println(register(accounts, new Account(1, "ana@example.com")));
      out.println(register(accounts, new Account(2, "ANA@example.com")));

      accounts.update(1).set("email", "ana@example.org").execute();
      out.println("Account 1 changes its address");
      out.println(register(accounts, new Account(2, "ANA@example.com")));
      out.println("Holders: " + accounts.find(where("email").is("ana@example.com")).list());
    }
  }

  private static String register(IndexedTable<Account> accounts, Account account) {
    try {
      accounts.save(account);
      return "Saved " + account;
    } catch (UniqueViolationException taken) {
      return "Refused " + account + ": taken in " + taken.index();
    }
  }
}
