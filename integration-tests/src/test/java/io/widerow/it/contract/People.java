package io.widerow.it.contract;

import static com.datastax.oss.driver.api.mapper.entity.saving.NullSavingStrategy.DO_NOT_SET;
import static com.datastax.oss.driver.api.mapper.entity.saving.NullSavingStrategy.SET_TO_NULL;

import com.datastax.oss.driver.api.core.cql.BoundStatement;
import com.datastax.oss.driver.api.mapper.annotations.Dao;
import com.datastax.oss.driver.api.mapper.annotations.Delete;
import com.datastax.oss.driver.api.mapper.annotations.Insert;
import com.datastax.oss.driver.api.mapper.annotations.Query;
import com.datastax.oss.driver.api.mapper.annotations.Update;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionStage;

@Dao
public interface People {
  @Insert(nullSavingStrategy = SET_TO_NULL)
  CompletionStage<Void> save(Person person);

  @Delete
  CompletionStage<Void> delete(Person person);

  @Update(nullSavingStrategy = DO_NOT_SET)
  BoundStatement update(Person person);

  @Query(
      value =
          "UPDATE ${qualifiedTableId} SET tags = tags + :tags, tags = tags - :lessTags,"
              + " marks = marks + :marks, marks = marks - :lessMarks,"
              + " scores = scores + :scores, scores = scores - :lessScores WHERE org = :org AND id = :id",
      nullSavingStrategy = DO_NOT_SET)
  CompletionStage<Void> edit(
      String org,
      int id,
      Set<String> tags,
      Set<String> lessTags,
      List<Integer> marks,
      List<Integer> lessMarks,
      Map<String, Integer> scores,
      Set<String> lessScores);
}
