package io.widerow.it.operations;

import io.widerow.it.support.TestKeyspace;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Tag("soak")
class LiveAddSoakIT {
  @RegisterExtension static final TestKeyspace keyspace = TestKeyspace.onThreeNodes();

  @Test
  void anIndexIsAddedToALiveTableOnThreeNodesThoughItsBuildIsKilled() {
    try (People people = new People(keyspace)) {
      LiveAdd.check(keyspace, people, Integer.getInteger("widerow.rows", 200_000));
    }
  }

  @Test
  void eightInstancesStartTogetherOnThreeNodes() {
    try (People people = new People(keyspace)) {
      StartingTogether.check(keyspace, people);
    }
  }
}
