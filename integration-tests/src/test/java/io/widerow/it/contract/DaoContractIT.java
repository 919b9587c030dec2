package io.widerow.it.contract;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.IndexedTable;
import io.widerow.it.support.TestClusters;
import java.util.Map;
import java.util.stream.Stream;

/** The contract, with its writes made by a DAO that the driver's mapper generated. */
class DaoContractIT extends CqlContractIT {
  /** The entity's key has two columns. */
  static Stream<Fixture> fixtures() {
    return TestClusters.SOAK
        ? ContractIT.fixtures().filter(fixture -> fixture.primaryKey().size() == 2)
        : Stream.of(Fixture.HASHED);
  }

  @Override
  Writes writes(CqlSession session, Fixture fixture, IndexedTable<Map<String, Object>> table) {
    // The mapper's check would want the entity's partition key to be each table's.
    PeopleMapper mapper =
        new PeopleMapperBuilder(session).withSchemaValidationEnabled(false).build();
    return new DaoWrites(session, mapper.people(keyspace.name(), fixture.table()));
  }
}
