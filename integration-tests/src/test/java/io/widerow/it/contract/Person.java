package io.widerow.it.contract;

import com.datastax.oss.driver.api.mapper.annotations.ClusteringColumn;
import com.datastax.oss.driver.api.mapper.annotations.Entity;
import com.datastax.oss.driver.api.mapper.annotations.PartitionKey;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** A row of the fixtures, as an entity of the driver's mapper. */
@Entity
public record Person(
    String org,
    int id,
    String name,
    String city,
    Integer age,
    Instant joined,
    String status,
    String bio,
    Address address,
    Set<String> tags,
    List<Integer> marks,
    Map<String, Integer> scores,
    String note) {
  // On a component, an annotation would mark the field too, which the mapper warns of.
  @Override
  @PartitionKey
  public String org() {
    return org;
  }

  @Override
  @ClusteringColumn
  public int id() {
    return id;
  }
}
