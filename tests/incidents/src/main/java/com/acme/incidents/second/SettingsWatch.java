package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Peers;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;

/** One background thread keeps a watch open on a peer, which answers when a setting changes. */
@Answer(causes = {})
@Scenario(partnerMillis = 2500, load = @Load(path = "/banner", clients = 3, pauseMillis = 50))
public final class SettingsWatch {
  private volatile String banner = "welcome";

  private void awaitChange() throws IOException {
    try (InputStream change = Peers.partner("/settings?wait=30s").toURL().openStream()) {
      banner = new String(change.readAllBytes(), StandardCharsets.UTF_8);
    }
  }

  public static void main(String[] arguments) throws Exception {
    SettingsWatch settings = new SettingsWatch();
    Threads.loop("settings-watch", 1, 0, settings::awaitChange);
    Program.serve(Servers.reactorNetty("/banner", () -> settings.banner + Catalogue.any().name()));
  }
}
