package io.widerow.it.contract;

import com.datastax.oss.driver.api.mapper.annotations.DaoFactory;
import com.datastax.oss.driver.api.mapper.annotations.DaoKeyspace;
import com.datastax.oss.driver.api.mapper.annotations.DaoTable;
import com.datastax.oss.driver.api.mapper.annotations.Mapper;

@Mapper
public interface PeopleMapper {
  @DaoFactory
  People people(@DaoKeyspace String keyspace, @DaoTable String table);
}
