package com.acme.incidents.third;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Load;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Servers;
import com.acme.incidents.support.Threads;
import java.util.HashMap;
import java.util.Map;

/** A roster calls its observer under its monitor, while the observer reads it under its own. */
@Answer(
    causes = Cause.DEADLOCK,
    names = {"Roster.assign|WallBoard.changed", "WallBoard.redraw|Roster.size"})
@Scenario(jdk = 25, load = @Load(path = "/menu", clients = 2, pauseMillis = 50))
public final class ShiftRoster {
  private static final class Roster {
    private final Map<Integer, String> shifts = new HashMap<>();

    synchronized void assign(WallBoard observer) throws InterruptedException {
      shifts.put(Program.random(200), "nurse " + Program.random(50));
      Thread.sleep(3);
      observer.changed();
    }

    synchronized int size() {
      return shifts.size();
    }
  }

  private static final class WallBoard {
    private int version;

    synchronized void changed() {
      version++;
    }

    synchronized void redraw(Roster roster) throws InterruptedException {
      Thread.sleep(3);
      Program.use("version " + version + " has " + roster.size() + " shifts");
    }
  }

  public static void main(String[] arguments) throws Exception {
    Roster roster = new Roster();
    WallBoard board = new WallBoard();
    int port = Servers.jdk("/menu", Paperwork::process);
    Threads.loop("rota-editor", 3, 17, () -> roster.assign(board));
    Threads.loop("wall-board", 1, 11, () -> board.redraw(roster));
    Program.serve(port);
  }
}
