package io.widerow.spring.shop;

import io.widerow.spring.UsingIndex;
import java.util.List;
import org.springframework.data.cassandra.repository.MapIdCassandraRepository;
import org.springframework.data.domain.Limit;
import org.springframework.data.domain.ScrollPosition;
import org.springframework.data.domain.Window;

interface Tickets extends MapIdCassandraRepository<Ticket> {
  List<Ticket> findByTitle(String title);

  List<Ticket> findByDayAndTitle(int day, String title);

  List<Ticket> findByVenueAndDayInOrderBySeat(int venue, List<Integer> days);

  List<Ticket> findByVenueAndHolder(int venue, String holder);

  @UsingIndex("primary_key")
  Window<Ticket> findByVenue(int venue, ScrollPosition from, Limit size);
}
