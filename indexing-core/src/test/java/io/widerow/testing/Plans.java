package io.widerow.testing;

import com.datastax.oss.driver.api.core.CqlSession;
import io.widerow.index.Index;
import io.widerow.index.IndexState;
import io.widerow.internal.entity.TableShape;
import io.widerow.internal.index.BoundIndex;
import io.widerow.internal.index.IndexSet;
import io.widerow.internal.read.Planner;
import io.widerow.query.Explanation;
import io.widerow.query.Query;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Plans queries on a real table's columns, for indexes that need not exist. */
public final class Plans {
  private final TableShape shape;

  public Plans(CqlSession session, String keyspace, String table) {
    shape = new HelperTables(session, keyspace, table).shape();
  }

  public Explanation explain(Query query, Index... indexes) {
    List<BoundIndex> bound =
        Stream.of(indexes)
            .map(index -> new BoundIndex(shape, 1, "t", index, IndexState.READY, List.of()))
            .toList();
    return Planner.plan(new IndexSet(shape, bound, 0), query, Set.of()).explain();
  }
}
