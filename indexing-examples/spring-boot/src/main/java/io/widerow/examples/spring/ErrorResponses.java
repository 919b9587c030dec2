package io.widerow.examples.spring;

import org.springframework.dao.DuplicateKeyException;
import org.springframework.dao.EmptyResultDataAccessException;
import org.springframework.dao.InvalidDataAccessApiUsageException;
import org.springframework.dao.OptimisticLockingFailureException;
import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;

/** Gives Spring's usual exceptions their HTTP statuses. */
@RestControllerAdvice
class ErrorResponses {
  @ExceptionHandler(DuplicateKeyException.class)
  ProblemDetail taken() {
    return ProblemDetail.forStatusAndDetail(HttpStatus.CONFLICT, "That email address is taken");
  }

  @ExceptionHandler(OptimisticLockingFailureException.class)
  ProblemDetail stale() {
    return ProblemDetail.forStatusAndDetail(
        HttpStatus.CONFLICT, "The customer has changed since that version");
  }

  @ExceptionHandler
  ProblemDetail missing(EmptyResultDataAccessException failure) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.NOT_FOUND, failure.getMessage());
  }

  /** A damaged cursor, for example. */
  @ExceptionHandler
  ProblemDetail refused(InvalidDataAccessApiUsageException failure) {
    return ProblemDetail.forStatusAndDetail(HttpStatus.BAD_REQUEST, failure.getMessage());
  }
}
