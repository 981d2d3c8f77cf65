package bookshop;

import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.sql.SQLException;

/** Every page of the shop. Each takes one number, {@code id}. */
final class ShopServlet extends HttpServlet {
  private final Database database;
  private final Orders orders;
  private final ExchangeRates rates = new ExchangeRates();
  private final Covers covers = new Covers();

  ShopServlet(Database database) throws ReflectiveOperationException {
    this.database = database;
    this.orders = new Orders(database);
  }

  @Override
  protected void doGet(HttpServletRequest request, HttpServletResponse response)
      throws IOException, ServletException {
    try {
      String page = page(request.getPathInfo(), Long.parseLong(request.getParameter("id")));
      response.setContentType("text/plain");
      response.getWriter().println(page);
    } catch (SQLException | InterruptedException | ReflectiveOperationException e) {
      throw new ServletException(e);
    }
  }

  private String page(String path, long id)
      throws SQLException, InterruptedException, ReflectiveOperationException {
    return switch (path) {
      case "/orders" -> orders.history(id);
      case "/price" -> rates.inDollars(database.number("SELECT cents FROM book WHERE id = ?", id));
      case "/login" -> Logins.open(id);
      case "/cover" -> "shown " + covers.countView(id) + " times";
      default -> database.number("SELECT cents FROM book WHERE id = ?", id) + " cents";
    };
  }
}
