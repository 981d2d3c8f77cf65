package bookshop;

import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

/** The fault of "leak": a session ends only at a logout, and nobody logs out. */
final class Logins {
  private static final Map<String, Session> OPEN = new ConcurrentHashMap<>();

  private static final class Session {
    final long customer;
    final long[] recommendations;

    Session(long customer, long[] recommendations) {
      this.customer = customer;
      this.recommendations = recommendations;
    }
  }

  private Logins() {}

  static String open(long customer) {
    Session session = new Session(customer, recommend(customer));
    OPEN.put(UUID.randomUUID().toString(), session);
    return "customer " + session.customer + " may like book " + session.recommendations[0];
  }

  private static long[] recommend(long customer) {
    long[] books = new long[2000];
    for (int rank = 0; rank < books.length; rank++) {
      books[rank] = (customer + rank * 31L) % Database.BOOKS;
    }
    return books;
  }
}
