package dev.borescope.tests.neighbours;

import dev.borescope.tests.hazards.Tenant;
import dev.borescope.tests.workloads.Books;
import org.mockito.Mockito;

/** A {@link Tenant} that also mocks the final class of its books, which Mockito must rewrite. */
final class Mocking {
  private Mocking() {}

  @SuppressWarnings("DirectInvocationOnMock") // That the stub answers is the point.
  public static void main(String[] args) throws Exception {
    Tenant.serve(
        () -> {
          Books books = Mockito.mock(Books.class);
          Mockito.when(books.postings()).thenReturn(42L);
          System.out.println("mocked " + books.postings());
          Mockito.verify(books).postings();
          // The class gets its own code back, so that each round rewrites it twice.
          Mockito.clearAllCaches();
        });
  }
}
