package dev.borescope.internal.model.code;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The packages that are known not to be an application's. The longest that fits a name counts. */
final class KnownPackages {
  enum Sort {
    JDK,
    /** One project. */
    LIBRARY,
    /** An organisation, each of whose packages is another project. */
    UMBRELLA,
    /** Has main classes that start other people's code. */
    HOST
  }

  record Match(String prefix, Sort sort) {}

  private static final Map<String, Match> ALL = new HashMap<>();

  static {
    add(Sort.JDK, "android com.sun dalvik java javax jdk libcore org.w3c.dom org.xml.sax sun");
    add(
        Sort.UMBRELLA,
        """
        com.alibaba com.amazonaws com.azure com.facebook com.fasterxml com.google com.ibm
        com.linecorp com.microsoft com.netflix com.oracle com.squareup com.sun.tools com.twitter
        io.airlift io.confluent io.smallrye net.java net.openhft net.sf net.sourceforge org.apache
        org.apache.commons org.codehaus org.eclipse org.glassfish org.jboss org.jetbrains
        org.mozilla org.springframework software.amazon
        """);
    add(
        Sort.HOST,
        """
        clojure com.caucho com.ibm.ws com.intellij com.sun.enterprise cucumber fish.payara groovy
        io.cucumber io.gatling io.helidon io.kotest io.ktor io.micronaut io.quarkus io.vertx junit
        kotlin org.apache.catalina org.apache.felix org.apache.flink org.apache.hadoop.mapred
        org.apache.hadoop.util org.apache.hadoop.yarn org.apache.jmeter org.apache.karaf
        org.apache.maven org.apache.spark org.apache.storm org.apache.tomcat org.apache.tools.ant
        org.codehaus.groovy org.codehaus.mojo org.codehaus.plexus org.eclipse.equinox
        org.eclipse.jdt.internal.junit org.eclipse.jetty org.gradle org.jboss.as org.jboss.modules
        org.jruby org.junit org.mvndaemon org.openjdk.jmh org.python org.scalatest
        org.spockframework org.springframework.boot org.testng org.vertx org.wildfly play.core sbt scala
        weblogic worker.org.gradle xsbt
        """);
    add(
        Sort.LIBRARY,
        """
        akka antlr brave cats ch.qos co.elastic com.aerospike com.arjuna com.atomikos com.auth0
        com.baomidou com.beust com.carrotsearch com.clickhouse com.codahale com.couchbase com.ctc.wstx
        com.datadog com.datastax com.dslplatform com.dynatrace com.esotericsoftware
        com.github.benmanes com.github.dockerjava com.github.jknack com.github.luben
        com.github.mustachejava com.github.tomakehurst com.hazelcast com.itextpdf com.jayway
        com.jcraft com.lmax com.lowagie com.mchange com.mongodb com.mysql com.newrelic com.nimbusds
        com.opencsv com.opensymphony com.querydsl com.rabbitmq com.sun.faces com.sun.istack
        com.sun.jersey com.sun.jna com.sun.mail com.sun.xml com.thoughtworks.xstream com.typesafe
        com.univocity com.vaadin com.zaxxer dagger datadog dev.borescope.internal dev.failsafe
        dev.langchain4j feign freemarker fs2 gnu.trove graphql io.aeron io.agroal io.asyncer io.circe
        io.dropwizard io.ebean io.fabric8 io.github.classgraph io.github.resilience4j io.grpc
        io.javalin io.jsonwebtoken io.kubernetes io.lettuce io.micrometer io.minio io.mockk io.nats
        io.netty io.opencensus io.opentelemetry io.opentracing io.perfmark io.prometheus io.r2dbc
        io.reactivex io.restassured io.rsocket io.sentry io.swagger io.temporal io.undertow io.vavr
        it.unimi.dsi jakarta javassist jnr joptsimple kafka kotlinx liquibase lombok net.bytebuddy
        net.jpountz net.logstash net.minidev net.rubygrapefruit net.spy ognl okhttp3 okio oracle
        org.agrona org.antlr org.aopalliance org.aspectj org.assertj org.asynchttpclient org.attoparser
        org.awaitility org.bouncycastle org.bson org.conscrypt org.dom4j org.duckdb org.easymock
        org.ehcache org.elasticsearch org.flywaydb org.graalvm org.h2 org.hamcrest org.HdrHistogram
        org.hibernate org.hsqldb org.http4s org.infinispan org.jacoco org.jctools org.jdbi org.jdom2
        org.jgroups org.joda org.jooq org.json org.jsoup org.mapstruct org.mariadb org.mockito
        org.modelmapper org.msgpack org.mybatis org.neo4j org.objectweb org.objenesis org.opensearch
        org.opentest4j org.osgi org.postgresql org.quartz org.reactivestreams org.redisson
        org.roaringbitmap org.rocksdb org.slf4j org.snakeyaml org.sqlite org.testcontainers
        org.thymeleaf org.tukaani org.xerial org.xnio org.yaml picocli play reactor redis.clients
        retrofit2 rx slick tools.jackson zio zipkin2
        """);
  }

  private KnownPackages() {}

  private static void add(Sort sort, String packages) {
    for (String name : packages.strip().split("\\s+", -1)) {
      ALL.put(name, new Match(name + '.', sort));
    }
  }

  static @Nullable Match find(String className) {
    for (int dot = className.lastIndexOf('.'); dot > 0; dot = className.lastIndexOf('.', dot - 1)) {
      Match match = ALL.get(className.substring(0, dot));
      if (match != null) {
        return match;
      }
    }
    return null;
  }
}
