package io.widerow.simulation;

import static io.widerow.simulation.Scenario.BLIND;
import static io.widerow.simulation.Scenario.COMPOSITE;
import static io.widerow.simulation.Scenario.COVERING;
import static io.widerow.simulation.Scenario.DOCUMENT;
import static io.widerow.simulation.Scenario.ELEMENTS;
import static io.widerow.simulation.Scenario.LED_BY_PRIMARY_KEY;

/**
 * A few operations at once, chosen so that one rule of the protocols is all that keeps a promise.
 */
enum Race {
  THE_ENTITY_CHANGES_BETWEEN_TWO_READS(COMPOSITE, "save a=1 b=1 @10", "a=2 @20; b=2 @30"),
  A_TORN_READ_SHOWS_A_HIGHER_RECORD(COMPOSITE, "", "save a=2 b=1 @20; save a=3 b=1 @30"),
  A_CONDITIONAL_NULL_HAS_NO_WRITE_TIME(
      COMPOSITE, "save a=1 b=1 @10", "if b=null @11; save a=2 b=2 @20"),
  AN_ADD_BEATS_NO_ELEMENT(ELEMENTS, "save tags=1 b=1 @10", "tags+2 @20; tags+3 @30"),
  ONE_LANE_IS_TRIMMED(
      DOCUMENT, "save tags=1 properties=1 @10; properties+2 @11", "properties+2 @20"),
  ANY_CELL_KEEPS_THE_ENTITY(LED_BY_PRIMARY_KEY, "save a=1 @10", "note=1 @30; delete @20"),
  A_RIVALS_VALUE_EXPIRES(COMPOSITE, "save a=1 b=1 @10", "b=2 @20 ttl=3; a=2 @30"),
  A_NULL_PREDATES_THE_INDEX(COMPOSITE, "older b=null @10; backfill", "save a=1 b=1 @5"),
  A_BACKFILL_MEETS_AN_INTENT(COMPOSITE, "save a=1 b=1 @10", "bypass b=2 @15; a=2 @20"),
  A_WRITE_MISSES_A_BACKFILLS_RECORD(COMPOSITE, "", "bypass a=1 @30; save a=2 b=2 @20"),
  A_RANGE_MOVES(COVERING, "save a=1 b=1 @10", "move; save a=2 b=1 @20; save a=1 b=2 @30"),
  AN_OVERWRITTEN_WRITE_HAS_THE_KEY_OF_AN_OLDER_ONE(
      BLIND, "older a=1 @10", "save a=1 @5; save a=2 @7"),
  A_CONDITIONAL_DELETE_TRIMS_A_TIE(BLIND, "save a=1 @10", "if delete @30; save a=3 @10");

  private final Scenario scenario;
  private final String before;
  private final String racing;

  Race(Scenario scenario, String before, String racing) {
    this.scenario = scenario;
    this.before = before;
    this.racing = racing;
  }

  /** Throws a {@link Violation} if a promise breaks. */
  void run(long seed) {
    Simulation world = new Simulation(scenario, seed, null);
    Script script = new Script(world);
    script.inTurn(before);
    world.network.spread = world.scheduler.oneOf(0.0, 0.8);
    world.scheduler.stallRate = world.scheduler.oneOf(0.0, 0.05, 0.15);
    script.atOnce(racing);
    world.network.spread = 0;
    world.moves.finishAll();
    world.sleep(200);
    script.inTurn("delete @200000000");
    world.oracle.checkNothingStale("after the race and a delete", index -> true);
  }
}
