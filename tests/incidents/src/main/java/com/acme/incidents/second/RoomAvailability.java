package com.acme.incidents.second;

import com.acme.incidents.Answer;
import com.acme.incidents.Cause;
import com.acme.incidents.Scenario;
import com.acme.incidents.support.Catalogue;
import com.acme.incidents.support.Paperwork;
import com.acme.incidents.support.Program;
import com.acme.incidents.support.Threads;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A key hashes only its hotel, so each look-up searches thousands of colliding entries. */
@Answer(causes = Cause.CPU, names = "RoomAvailability.isFree|Night.equals")
@Scenario(jdk = 25, launched = true, flags = "-XX:+UseSerialGC")
public final class RoomAvailability {
  private static final int HOTELS = 4;
  private static final int ROOMS = 30;
  private static final int DAYS = 90;

  private final Set<Night> booked = new HashSet<>();

  private record Night(int hotel, int room, int day) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Night that
          && hotel == that.hotel
          && room == that.room
          && day == that.day;
    }

    @Override
    public int hashCode() {
      return hotel;
    }
  }

  private boolean isFree(int hotel, int room, int arrival) {
    for (int day = arrival; day < arrival + 7; day++) {
      if (booked.contains(new Night(hotel, room, day))) {
        return false;
      }
    }
    return true;
  }

  private void search() {
    int arrival = Program.random(DAYS);
    int free = 0;
    for (int room = 0; room < HOTELS * ROOMS; room++) {
      free += isFree(room / ROOMS, room % ROOMS, arrival) ? 1 : 0;
    }
    Program.use(free + Paperwork.process());
  }

  public static void main(String[] arguments) throws Exception {
    RoomAvailability rooms = new RoomAvailability();
    for (int i = 0; i < 6000; i++) {
      rooms.booked.add(
          new Night(Program.random(HOTELS), Program.random(ROOMS), Program.random(DAYS)));
    }
    Threads.virtualLoop(2, 5, rooms::search);
    Threads.loop("browser", 2, 20, Catalogue::browse);
    Program.run();
  }
}
