package dev.borescope.internal.recording;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.borescope.internal.model.BadInputException;
import java.io.IOException;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

class TemporaryCopiesTest {
  @Test
  void aFullDiskIsBlamedOnTheTemporaryFolder() {
    OutputStream full =
        new OutputStream() {
          @Override
          public void write(int b) throws IOException {
            throw new IOException("No space left on device");
          }
        };

    assertThatThrownBy(() -> new TemporaryCopies.Output(full, "app.jfr").write(new byte[1]))
        .isInstanceOf(BadInputException.class)
        .hasMessageContainingAll(
            "reading app.jfr", System.getProperty("java.io.tmpdir") + " (", "No space left");
  }
}
