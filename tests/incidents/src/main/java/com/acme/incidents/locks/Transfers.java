package com.acme.incidents.locks;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;

/**
 * Two threads lock the same two accounts in opposite orders. The rest of the program carries on.
 */
@Answer(
    causes = Cause.DEADLOCK,
    names = {"Transfers.move", "Account"})
public final class Transfers {
  private static final class Account {
    long balance;
  }

  private static void move(Account from, Account to) throws InterruptedException {
    synchronized (from) {
      Thread.sleep(20);
      synchronized (to) {
        to.balance += from.balance;
        from.balance = 0;
      }
    }
  }

  public static void main(String[] arguments) throws Exception {
    Account current = new Account();
    Account savings = new Account();
    Threads.loop("deposits", 1, 1, () -> move(current, savings));
    Threads.loop("withdrawals", 1, 1, () -> move(savings, current));
    Threads.loop("visitor", 8, 20, Catalogue::browse);
    Program.run();
  }
}
