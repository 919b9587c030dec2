package io.widerow.it.contract;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.Widerow;
import io.widerow.config.Options;
import io.widerow.it.support.TestClusters;
import java.util.Map;
import java.util.stream.Stream;

/** The contract, with its writes sent as CQL through the wrapper of a session. */
class CqlContractIT extends ContractIT {
  static Stream<Fixture> fixtures() {
    return TestClusters.SOAK ? ContractIT.fixtures() : Stream.of(Fixture.SHARDED, Fixture.BY_VALUE);
  }

  @Override
  CqlSession session(Options options) {
    return Widerow.on(super.session(options), options).session(keyspace.name());
  }

  @Override
  Writes writes(CqlSession session, Fixture fixture, IndexedTable<Map<String, Object>> table) {
    return new CqlWrites(session, fixture.table());
  }
}
