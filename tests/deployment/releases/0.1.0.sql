BEGIN TRANSACTION;
CREATE TABLE "assessments_accommodation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "opens_at" datetime NULL, "due_at" datetime NULL, "closes_at" datetime NULL, "group" varchar(100) NOT NULL, "time_multiplier" decimal NULL, "extra_attempts" integer unsigned NULL CHECK ("extra_attempts" >= 0), "learner_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "course_id" bigint NOT NULL REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED, "quiz_id" bigint NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_attempt" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "state" varchar(10) NOT NULL, "is_preview" bool NOT NULL, "locale" varchar(35) NOT NULL, "seed" bigint NOT NULL, "started_at" datetime NOT NULL, "extra_seconds" integer unsigned NOT NULL CHECK ("extra_seconds" >= 0), "overtime_seconds" integer unsigned NOT NULL CHECK ("overtime_seconds" >= 0), "due_at" datetime NULL, "deadline" datetime NULL, "cutoff" datetime NULL, "finished_at" datetime NULL, "updated_at" datetime NOT NULL, "learner_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "grade_id" bigint NULL REFERENCES "assessments_grade" ("id") DEFERRABLE INITIALLY DEFERRED, "quiz_id" bigint NOT NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_attempt_a_number" UNIQUE ("quiz_id", "learner_id", "number"));
INSERT INTO "assessments_attempt" VALUES(1,1,'graded',0,'en',258537528809145072,'2027-01-01 11:56:32.631284',0,0,NULL,NULL,NULL,'2027-01-01 11:56:32.664167','2027-01-01 11:56:32.664167',2,1,1);
INSERT INTO "assessments_attempt" VALUES(2,1,'open',0,'en',1470183642444071758,'2027-01-01 11:56:32.651720',0,0,NULL,NULL,NULL,NULL,'2027-01-01 11:56:32.651720',3,NULL,1);
CREATE TABLE "assessments_attemptitem" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "position" integer unsigned NOT NULL CHECK ("position" >= 0), "points" decimal NOT NULL, "answers" text NOT NULL, "revision" integer unsigned NOT NULL CHECK ("revision" >= 0), "saved_at" datetime NULL, "flagged" bool NOT NULL, "attempt_id" bigint NOT NULL REFERENCES "assessments_attempt" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NOT NULL REFERENCES "assessments_template" ("id") DEFERRABLE INITIALLY DEFERRED, "variant_id" bigint NOT NULL REFERENCES "assessments_variant" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_item_a_position" UNIQUE ("attempt_id", "position"));
INSERT INTO "assessments_attemptitem" VALUES(1,1,1,'{"drain":"135"}',1,'2027-01-01 11:56:32.643187',0,1,1,1);
INSERT INTO "assessments_attemptitem" VALUES(2,2,8,'{"busy":"4","kind":"9466f80c61","broker":"9a5237232f","ordered":["482e17c00c","ad3168695e"],"steps":["c9bceb7954","1762e73e51","f2553fffa3"],"units":{"27d7867c4e":"aaf4fcc7c1","38a6f14a90":"f2f0b4d530"},"name":"fifo","plan":{"broker.assignor":"range","consumers.count":4}}',1,'2027-01-01 11:56:32.648198',0,1,2,2);
INSERT INTO "assessments_attemptitem" VALUES(3,1,1,'{"drain":"3 min"}',1,'2027-01-01 11:56:32.658192',0,2,1,1);
INSERT INTO "assessments_attemptitem" VALUES(4,2,8,'{"busy":"4","kind":"9466f80c61","broker":"9a5237232f","ordered":["482e17c00c","ad3168695e"],"steps":["c9bceb7954","1762e73e51","f2553fffa3"],"units":{"27d7867c4e":"aaf4fcc7c1","38a6f14a90":"f2f0b4d530"},"name":"fifo","plan":{"broker.assignor":"range","consumers.count":4}}',1,'2027-01-01 11:56:32.661000',0,2,2,2);
CREATE TABLE "assessments_context" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "external_id" varchar(300) NOT NULL, "roster_url" text NOT NULL, "roster_asked_at" datetime NULL, "roster_read_at" datetime NULL, "roster_failure" text NOT NULL, "roster_asker_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "course_id" bigint NOT NULL UNIQUE REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED, "deployment_id" bigint NOT NULL REFERENCES "assessments_deployment" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_context_an_id" UNIQUE ("deployment_id", "external_id"));
CREATE TABLE "assessments_course" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "title" varchar(200) NOT NULL, "time_zone" varchar(64) NOT NULL, "locale" varchar(35) NOT NULL, "sends_scores" bool NOT NULL, "created_at" datetime NOT NULL, "client_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "assessments_course" VALUES(1,'Benchmark','UTC','en',0,'2027-01-01 11:56:32.487754',1);
CREATE TABLE "assessments_delivery" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "state" varchar(10) NOT NULL, "owed_at" datetime NOT NULL, "due_at" datetime NULL, "failures" integer unsigned NOT NULL CHECK ("failures" >= 0), "tried_at" datetime NULL, "answer" text NOT NULL, "report_json" text NOT NULL, "arrival" varchar(5) NOT NULL, "stamped_at" datetime NULL, "learner_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "placement_id" bigint NULL REFERENCES "assessments_placement" ("id") DEFERRABLE INITIALLY DEFERRED, "quiz_id" bigint NOT NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED, "receiver_id" bigint NOT NULL REFERENCES "assessments_receiver" ("id") DEFERRABLE INITIALLY DEFERRED, "webhook_id" bigint NULL REFERENCES "assessments_webhook" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_score_a_column" UNIQUE ("placement_id", "learner_id"), CONSTRAINT "one_grade_a_webhook" UNIQUE ("webhook_id", "quiz_id", "learner_id"));
CREATE TABLE "assessments_deployment" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "external_id" varchar(255) NOT NULL, "platform_id" bigint NOT NULL REFERENCES "assessments_platform" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_deployment_an_id" UNIQUE ("platform_id", "external_id"));
CREATE TABLE "assessments_embed" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "code" varchar(32) NOT NULL UNIQUE, "title" varchar(200) NOT NULL, "introduction" text NOT NULL, "scenario" text NOT NULL, "created_at" datetime NOT NULL, "course_id" bigint NOT NULL REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NULL REFERENCES "assessments_template" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_embed_variants" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "embed_id" bigint NOT NULL REFERENCES "assessments_embed" ("id") DEFERRABLE INITIALLY DEFERRED, "variant_id" bigint NOT NULL REFERENCES "assessments_variant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_exercise" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "hints_shown" smallint unsigned NOT NULL CHECK ("hints_shown" >= 0), "answers" text NOT NULL, "score" real NULL, "mistakes" text NOT NULL, "created_at" datetime NOT NULL, "learner_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NOT NULL REFERENCES "assessments_template" ("id") DEFERRABLE INITIALLY DEFERRED, "variant_id" bigint NOT NULL REFERENCES "assessments_variant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_grade" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "score" decimal NOT NULL, "max_score" decimal NOT NULL, "penalty" decimal NOT NULL, "is_pending" bool NOT NULL, "marks_json" BLOB NOT NULL, "remarks_json" BLOB NOT NULL, "cause" varchar(12) NOT NULL, "reason" text NOT NULL, "created_at" datetime NOT NULL, "attempt_id" bigint NOT NULL REFERENCES "assessments_attempt" ("id") DEFERRABLE INITIALLY DEFERRED, "author_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "replaces_id" bigint NULL, "regrade_id" bigint NULL REFERENCES "assessments_regrade" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "assessments_grade" VALUES(1,8,9,0,0,X'5B5B312C312C302E302C312E302C5B5B22647261696E222C226475726174696F6E222C2277726F6E67222C302E302C312E302C226576656E2D73706C6974222C6E756C6C5D5D5D2C5B322C322C382E302C382E302C5B5B2262757379222C226E756D626572222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D2C5B226B696E64222C2263686F696365222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D2C5B2262726F6B6572222C2263686F696365222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D2C5B226F726465726564222C226D756C74695F63686F696365222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D2C5B227374657073222C226F72646572222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D2C5B22756E697473222C226D61746368222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D2C5B226E616D65222C2274657874222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D2C5B22706C616E222C2264657369676E222C227269676874222C312E302C312E302C6E756C6C2C6E756C6C5D5D5D5D',X'5B5B5B223133352073222C224120706172746974696F6E206973206465616C742077686F6C652E222C223C703E4120706172746974696F6E206973206465616C742077686F6C652E3C2F703E225D5D2C5B5B2234222C22222C22225D2C5B226F6666736574222C22222C22225D2C5B224B61666B61222C22222C22225D2C5B22436C61737369632067726F7570733B204649464F20717565756573222C22222C22225D2C5B2250726F647563653B2044656C697665723B2041636B6E6F776C65646765222C22222C22225D2C5B224172726976616C207261746520E28692206A6F62732061207365636F6E643B204D65616E207761697420E28692207365636F6E6473222C22222C22225D2C5B226669666F222C22222C22225D2C5B2241737369676E6F723A2072616E67653B20436F6E73756D6572733A2034222C225769746820796F75722064657369676E2C20746865206C617374206A6F6220656E64656420617420313020732E222C223C703E5769746820796F75722064657369676E2C20746865206C617374206A6F6220656E64656420617420313020732E3C2F703E225D5D5D','submission','','2027-01-01 11:56:32.664167',1,NULL,NULL,NULL);
CREATE TABLE "assessments_hold" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "part" varchar(200) NOT NULL, "answer" text NOT NULL, "points" real NOT NULL, "item_id" bigint NOT NULL REFERENCES "assessments_attemptitem" ("id") DEFERRABLE INITIALLY DEFERRED, "regrade_id" bigint NOT NULL REFERENCES "assessments_regrade" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_idempotencykey" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(255) NOT NULL, "request_digest" varchar(64) NOT NULL, "status" smallint unsigned NOT NULL CHECK ("status" >= 0), "body" BLOB NOT NULL, "created_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_answer_a_key" UNIQUE ("user_id", "key"));
CREATE TABLE "assessments_image" ("sha256" varchar(64) NOT NULL PRIMARY KEY, "media_type" varchar(50) NOT NULL, "data" BLOB NOT NULL);
CREATE TABLE "assessments_intervention" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(10) NOT NULL, "seconds" integer unsigned NOT NULL CHECK ("seconds" >= 0), "reason" text NOT NULL, "created_at" datetime NOT NULL, "attempt_id" bigint NOT NULL REFERENCES "assessments_attempt" ("id") DEFERRABLE INITIALLY DEFERRED, "author_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_invitation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "email" varchar(254) NOT NULL, "digest" varchar(64) NOT NULL UNIQUE, "role" smallint unsigned NULL CHECK ("role" >= 0), "can_create_courses" bool NOT NULL, "is_operator" bool NOT NULL, "resets_password" bool NOT NULL, "expires_at" datetime NOT NULL, "course_id" bigint NULL REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED, "invited_by_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_job" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kind" varchar(20) NOT NULL, "subject" bigint NOT NULL, "created_at" datetime NOT NULL, "due_at" datetime NOT NULL, "tries" integer unsigned NOT NULL CHECK ("tries" >= 0));
CREATE TABLE "assessments_membership" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "role" smallint unsigned NOT NULL CHECK ("role" >= 0), "groups" text NOT NULL CHECK ((JSON_VALID("groups") OR "groups" IS NULL)), "is_test_user" bool NOT NULL, "is_active" bool NOT NULL, "course_id" bigint NOT NULL REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED, "user_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_role_a_course" UNIQUE ("course_id", "user_id"));
INSERT INTO "assessments_membership" VALUES(1,3,'[]',0,1,1,1);
INSERT INTO "assessments_membership" VALUES(2,1,'[]',0,1,1,2);
INSERT INTO "assessments_membership" VALUES(3,1,'[]',0,1,1,3);
CREATE TABLE "assessments_notice" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "text" varchar(1000) NOT NULL, "created_at" datetime NOT NULL, "author_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "quiz_id" bigint NOT NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_override" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "part" varchar(200) NOT NULL, "answer" text NOT NULL, "points" decimal NULL, "reason" text NOT NULL, "feedback" text NOT NULL, "created_at" datetime NOT NULL, "author_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "item_id" bigint NOT NULL REFERENCES "assessments_attemptitem" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_passwordtry" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "counter" varchar(64) NOT NULL, "expires_at" datetime NOT NULL);
CREATE TABLE "assessments_placement" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "external_id" varchar(255) NOT NULL, "title" varchar(200) NOT NULL, "named_quiz" varchar(100) NOT NULL, "column_url" text NOT NULL, "columns_url" text NOT NULL, "scopes" text NOT NULL, "context_id" bigint NOT NULL REFERENCES "assessments_context" ("id") DEFERRABLE INITIALLY DEFERRED, "quiz_id" bigint NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_placement_a_link" UNIQUE ("context_id", "external_id"));
CREATE TABLE "assessments_platform" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(200) NOT NULL, "issuer" varchar(500) NOT NULL, "client_id" varchar(255) NOT NULL, "auth_url" varchar(2000) NOT NULL, "token_url" varchar(2000) NOT NULL, "jwks_url" varchar(2000) NOT NULL, "audience" varchar(500) NOT NULL, "frame_origins" varchar(2000) NOT NULL, "is_enabled" bool NOT NULL, "created_at" datetime NOT NULL, CONSTRAINT "one_platform_a_client" UNIQUE ("issuer", "client_id"));
CREATE TABLE "assessments_problemreport" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "text" text NOT NULL, "created_at" datetime NOT NULL, "resolved_at" datetime NULL, "attempt_id" bigint NULL REFERENCES "assessments_attempt" ("id") DEFERRABLE INITIALLY DEFERRED, "learner_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "variant_id" bigint NOT NULL REFERENCES "assessments_variant" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_quiz" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "opens_at" datetime NULL, "due_at" datetime NULL, "closes_at" datetime NULL, "title" varchar(200) NOT NULL, "name" varchar(200) NOT NULL, "file" text NOT NULL, "description" text NOT NULL, "time_limit" integer unsigned NULL CHECK ("time_limit" >= 0), "grace" integer unsigned NOT NULL CHECK ("grace" >= 0), "max_attempts" integer unsigned NULL CHECK ("max_attempts" >= 0), "counting" varchar(10) NOT NULL, "late_penalty" decimal NOT NULL, "shuffle" bool NOT NULL, "access_code" varchar(100) NOT NULL, "pool_size" integer unsigned NOT NULL CHECK ("pool_size" >= 0), "allow_practice" bool NOT NULL, "show_score" varchar(12) NOT NULL, "show_keys" varchar(12) NOT NULL, "released_at" datetime NULL, "review_ends_at" datetime NULL, "state" varchar(10) NOT NULL, "cause" text NOT NULL, "is_live" bool NOT NULL, "attempts_started" integer unsigned NOT NULL CHECK ("attempts_started" >= 0), "created_at" datetime NOT NULL, "course_id" bigint NOT NULL REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "assessments_quiz" VALUES(1,NULL,NULL,NULL,'Exam','','','',NULL,3,1,'best',0,0,'',200,0,'submission','finish',NULL,NULL,'published','',1,2,'2027-01-01 11:56:32.534687',1);
CREATE TABLE "assessments_quizitem" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "slot" integer unsigned NOT NULL CHECK ("slot" >= 0), "pick" integer unsigned NOT NULL CHECK ("pick" >= 0), "points" decimal NOT NULL, "variant_ids" text NOT NULL CHECK ((JSON_VALID("variant_ids") OR "variant_ids" IS NULL)), "pool_size" integer unsigned NOT NULL CHECK ("pool_size" >= 0), "quiz_id" bigint NOT NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NOT NULL REFERENCES "assessments_template" ("id") DEFERRABLE INITIALLY DEFERRED, "building_id" bigint NULL REFERENCES "assessments_templateversion" ("id") DEFERRABLE INITIALLY DEFERRED, "version_id" bigint NULL REFERENCES "assessments_templateversion" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "a_question_once_a_quiz" UNIQUE ("quiz_id", "template_id"));
INSERT INTO "assessments_quizitem" VALUES(1,0,1,1,'[1]',200,1,1,NULL,1);
INSERT INTO "assessments_quizitem" VALUES(2,1,1,8,'[2]',200,1,2,NULL,2);
CREATE TABLE "assessments_quizreference" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "key" varchar(32) NOT NULL UNIQUE, "is_vouched_for" bool NOT NULL, "copied_from_id" bigint NULL REFERENCES "assessments_quizreference" ("id") DEFERRABLE INITIALLY DEFERRED, "quiz_id" bigint NOT NULL UNIQUE REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_ratecount" ("key" varchar(100) NOT NULL PRIMARY KEY, "count" integer unsigned NOT NULL CHECK ("count" >= 0), "expires_at" datetime NOT NULL);
CREATE TABLE "assessments_receiver" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "holder" char(32) NULL, "free_at" datetime NOT NULL, "setbacks" integer unsigned NOT NULL CHECK ("setbacks" >= 0), "platform_id" bigint NULL UNIQUE REFERENCES "assessments_platform" ("id") DEFERRABLE INITIALLY DEFERRED, "webhook_id" bigint NULL UNIQUE REFERENCES "assessments_webhook" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_registrationinvitation" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "digest" varchar(64) NOT NULL UNIQUE, "name" varchar(200) NOT NULL, "expires_at" datetime NOT NULL);
CREATE TABLE "assessments_regrade" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "action" varchar(10) NOT NULL, "part" varchar(200) NOT NULL, "answer" varchar(1000) NOT NULL, "never_lower" bool NOT NULL, "dry_run" bool NOT NULL, "reason" text NOT NULL, "created_at" datetime NOT NULL, "state" varchar(10) NOT NULL, "cause" text NOT NULL, "plan_json" text NOT NULL, "basis_json" text NOT NULL, "applied_at" datetime NULL, "undone_at" datetime NULL, "author_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "quiz_id" bigint NOT NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED, "undoes_id" bigint NULL REFERENCES "assessments_regrade" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NULL REFERENCES "assessments_template" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_response" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "revision" integer unsigned NOT NULL CHECK ("revision" >= 0), "answers" text NOT NULL, "saved_at" datetime NOT NULL, "item_id" bigint NOT NULL REFERENCES "assessments_attemptitem" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_response_a_revision" UNIQUE ("item_id", "revision"));
INSERT INTO "assessments_response" VALUES(1,1,'{"drain":"135"}','2027-01-01 11:56:32.643187',1);
INSERT INTO "assessments_response" VALUES(2,1,'{"busy":"4","kind":"9466f80c61","broker":"9a5237232f","ordered":["482e17c00c","ad3168695e"],"steps":["c9bceb7954","1762e73e51","f2553fffa3"],"units":{"27d7867c4e":"aaf4fcc7c1","38a6f14a90":"f2f0b4d530"},"name":"fifo","plan":{"broker.assignor":"range","consumers.count":4}}','2027-01-01 11:56:32.648198',2);
INSERT INTO "assessments_response" VALUES(3,1,'{"drain":"3 min"}','2027-01-01 11:56:32.658192',3);
INSERT INTO "assessments_response" VALUES(4,1,'{"busy":"4","kind":"9466f80c61","broker":"9a5237232f","ordered":["482e17c00c","ad3168695e"],"steps":["c9bceb7954","1762e73e51","f2553fffa3"],"units":{"27d7867c4e":"aaf4fcc7c1","38a6f14a90":"f2f0b4d530"},"name":"fifo","plan":{"broker.assignor":"range","consumers.count":4}}','2027-01-01 11:56:32.661000',4);
CREATE TABLE "assessments_ruling" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "part" varchar(200) NOT NULL, "kind" varchar(12) NOT NULL, "quiz_id" bigint NOT NULL REFERENCES "assessments_quiz" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NOT NULL REFERENCES "assessments_template" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_signinlink" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "digest" varchar(64) NOT NULL UNIQUE, "salt" varchar(32) NOT NULL, "destination" varchar(255) NOT NULL, "single_use" bool NOT NULL, "expires_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_spentnonce" ("nonce" varchar(64) NOT NULL PRIMARY KEY, "keep_until" datetime NOT NULL);
CREATE TABLE "assessments_template" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "slug" varchar(200) NOT NULL, "course_id" bigint NOT NULL REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED, "latest_id" bigint NULL REFERENCES "assessments_templateversion" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_template_an_id" UNIQUE ("course_id", "slug"));
INSERT INTO "assessments_template" VALUES(1,'backlog',1,1);
INSERT INTO "assessments_template" VALUES(2,'every-part',1,2);
CREATE TABLE "assessments_templateversion" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "number" integer unsigned NOT NULL CHECK ("number" >= 0), "source" text NOT NULL, "title" text NOT NULL, "tags" text NOT NULL CHECK ((JSON_VALID("tags") OR "tags" IS NULL)), "points" decimal NOT NULL, "in_editor" bool NOT NULL, "created_at" datetime NOT NULL, "author_id" bigint NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED, "template_id" bigint NOT NULL REFERENCES "assessments_template" ("id") DEFERRABLE INITIALLY DEFERRED, CONSTRAINT "one_version_a_number" UNIQUE ("template_id", "number"));
INSERT INTO "assessments_templateversion" VALUES(1,1,'id: backlog
scenario:
  broker: {type: kafka, partitions: 6}
  consumers: {count: 4}
  workload:
    - {jobs: 1800, job_time: 300 ms}
text: |
  1,800 jobs sit evenly on 6 partitions. A classic group of 4 graders reads them, one job at a time
  each, 300 ms a job.
parts:
  - id: drain
    type: duration
    prompt: When does the last job finish?
    answer: =sim.drain_time
    tolerance: 1%
    mistakes:
      - {id: even-split, answer: 135, feedback: A partition is dealt whole.}
','backlog','[]',1,0,'2027-01-01 11:56:32.499176',1,1);
INSERT INTO "assessments_templateversion" VALUES(2,1,'id: every-part
scenario:
  broker: {type: kafka, partitions: 4}
  consumers: {count: 1}
  workload:
    - {jobs: 40, job_time: 1 s}
text: |
  40 jobs of 1 s sit on 4 partitions, which keep [[busy]] consumers busy at most. A partition is
  read in [[kind]] order.
parts:
  - {id: busy, type: number, answer: 4}
  - {id: kind, type: choice, prompt: Kind of order, answer: offset, options: [offset, random]}
  - id: broker
    type: choice
    prompt: Which has partitions?
    answer: Kafka
    options: [Kafka, SQS, BullMQ]
  - id: ordered
    type: multi_choice
    prompt: Which keep order?
    answer: [FIFO queues, Classic groups]
    options: [FIFO queues, Classic groups, Share groups]
  - id: steps
    type: order
    prompt: The life of a job
    options: [Produce, Deliver, Acknowledge]
  - id: units
    type: match
    prompt: The unit of each
    pairs:
      - {stem: Arrival rate, answer: jobs a second}
      - {stem: Mean wait, answer: seconds}
  - {id: name, type: text, prompt: "First in, first out, in short", answer: FIFO}
  - id: plan
    type: design
    prompt: Finish within 10 s.
    controls:
      broker.assignor: {choice: [range, round_robin], label: Assignor}
      consumers.count: {min: 1, max: 6, label: Consumers}
    goals:
      - {test: sim.drain_time <= 10}
','every-part','[]',8,0,'2027-01-01 11:56:32.517916',1,2);
CREATE TABLE "assessments_templateversion_images" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "templateversion_id" bigint NOT NULL REFERENCES "assessments_templateversion" ("id") DEFERRABLE INITIALLY DEFERRED, "image_id" varchar(64) NOT NULL REFERENCES "assessments_image" ("sha256") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_token" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "digest" varchar(64) NOT NULL UNIQUE, "label" varchar(100) NOT NULL, "created_at" datetime NOT NULL, "user_id" bigint NOT NULL REFERENCES "assessments_user" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "assessments_toolkey" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "kid" varchar(32) NOT NULL UNIQUE, "public_jwk" text NOT NULL CHECK ((JSON_VALID("public_jwk") OR "public_jwk" IS NULL)), "sealed_private_key" text NOT NULL, "signs_from" datetime NOT NULL);
CREATE TABLE "assessments_user" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "password" varchar(128) NOT NULL, "last_login" datetime NULL, "source" varchar(40) NOT NULL, "external_id" varchar(255) NOT NULL, "username" varchar(254) NULL UNIQUE, "name" varchar(255) NOT NULL, "email" varchar(254) NOT NULL, "is_operator" bool NOT NULL, "can_create_courses" bool NOT NULL, "signed_out_at" datetime NULL, CONSTRAINT "one_user_an_identity" UNIQUE ("source", "external_id"));
INSERT INTO "assessments_user" VALUES(1,'',NULL,'clients','platform',NULL,'','',0,1,NULL);
INSERT INTO "assessments_user" VALUES(2,'',NULL,'client:1','finished',NULL,'','',0,0,NULL);
INSERT INTO "assessments_user" VALUES(3,'',NULL,'client:1','sitting',NULL,'','',0,0,NULL);
CREATE TABLE "assessments_variant" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "purpose" varchar(10) NOT NULL, "fingerprint" varchar(64) NOT NULL, "simulator_version" varchar(20) NOT NULL, "drawn" text NOT NULL CHECK ((JSON_VALID("drawn") OR "drawn" IS NULL)), "document" text NOT NULL, "graded_as_id" bigint NULL REFERENCES "assessments_variant" ("id") DEFERRABLE INITIALLY DEFERRED, "version_id" bigint NOT NULL REFERENCES "assessments_templateversion" ("id") DEFERRABLE INITIALLY DEFERRED);
INSERT INTO "assessments_variant" VALUES(1,'exam','ef72a60536c0d4d1','1','{}','{"seed":5896246934944260785,"drawn":{},"params":{},"fingerprint":"ef72a60536c0d4d1","sheet":{"text":"1,800 jobs sit evenly on 6 partitions. A classic group of 4 graders reads them, one job at a time\neach, 300 ms a job.","html":"<p>1,800 jobs sit evenly on 6 partitions. A classic group of 4 graders reads them, one job at a time\neach, 300 ms a job.</p>","parts":[{"id":"drain","type":"duration","prompt":"When does the last job finish?","prompt_html":"When does the last job finish?","unit":"s"}]},"key":{"parts":[{"type":"duration","id":"drain","typed":"180","bands":[{"value":"180","low":"891/5","high":"909/5"},{"value":"135","low":"2673/20","high":"2727/20","credit":"0","mistake":"even-split","feedback":["A partition is dealt whole.","<p>A partition is dealt whole.</p>"]}],"knows_slips":true}]},"explanation":["1. The work is 1,800 jobs × 0.3 s = 540 s.\n2. With 4 consumers, 4 jobs can run at once.\n3. Each partition holds 300 jobs, 90 s of work.\n4. The busiest consumer, number 0, reads partitions 0 and 1 and sets the finish: 600 jobs × 0.3 s = 180 s (3 min).","<ol><li><p>The work is 1,800 jobs × 0.3 s = 540 s.</p></li><li><p>With 4 consumers, 4 jobs can run at once.</p></li><li><p>Each partition holds 300 jobs, 90 s of work.</p></li><li><p>The busiest consumer, number 0, reads partitions 0 and 1 and sets the finish: 600 jobs × 0.3 s = 180 s (3 min).</p></li></ol>\n<div data-timeline=\"\"></div>"],"scenario":{"broker":{"type":"kafka","partitions":6},"consumers":{"count":4},"workload":[{"jobs":1800,"job_time":"300 ms"}]}}',NULL,1);
INSERT INTO "assessments_variant" VALUES(2,'exam','11773cbcfdcf2df4','1','{}','{"seed":7319431905639865969,"drawn":{},"params":{},"fingerprint":"11773cbcfdcf2df4","sheet":{"text":"40 jobs of 1 s sit on 4 partitions, which keep [[busy]] consumers busy at most. A partition is\nread in [[kind]] order.","html":"<p>40 jobs of 1 s sit on 4 partitions, which keep <span data-part=\"busy\"></span> consumers busy at most. A partition is\nread in <span data-part=\"kind\"></span> order.</p>","parts":[{"id":"busy","type":"number","prompt":"","prompt_html":"","inline":true},{"id":"kind","type":"choice","prompt":"Kind of order","prompt_html":"Kind of order","inline":true,"options":[{"id":"82c06226a1","text":"random","html":"random"},{"id":"9466f80c61","text":"offset","html":"offset"}]},{"id":"broker","type":"choice","prompt":"Which has partitions?","prompt_html":"Which has partitions?","options":[{"id":"2a2881f8e2","text":"BullMQ","html":"BullMQ"},{"id":"9a5237232f","text":"Kafka","html":"Kafka"},{"id":"d0810cba3f","text":"SQS","html":"SQS"}]},{"id":"ordered","type":"multi_choice","prompt":"Which keep order?","prompt_html":"Which keep order?","options":[{"id":"482e17c00c","text":"Classic groups","html":"Classic groups"},{"id":"52206572a2","text":"Share groups","html":"Share groups"},{"id":"ad3168695e","text":"FIFO queues","html":"FIFO queues"}]},{"id":"steps","type":"order","prompt":"The life of a job","prompt_html":"The life of a job","options":[{"id":"1762e73e51","text":"Deliver","html":"Deliver"},{"id":"c9bceb7954","text":"Produce","html":"Produce"},{"id":"f2553fffa3","text":"Acknowledge","html":"Acknowledge"}]},{"id":"units","type":"match","prompt":"The unit of each","prompt_html":"The unit of each","options":[{"id":"aaf4fcc7c1","text":"jobs a second","html":"jobs a second"},{"id":"f2f0b4d530","text":"seconds","html":"seconds"}],"stems":[{"id":"27d7867c4e","text":"Arrival rate","html":"Arrival rate"},{"id":"38a6f14a90","text":"Mean wait","html":"Mean wait"}]},{"id":"name","type":"text","prompt":"First in, first out, in short","prompt_html":"First in, first out, in short"},{"id":"plan","type":"design","prompt":"Finish within 10 s.","prompt_html":"Finish within 10 s.","controls":[{"id":"broker.assignor","label":"Assignor","choices":["range","round_robin"]},{"id":"consumers.count","label":"Consumers","min":1,"max":6,"step":1}]}]},"key":{"parts":[{"type":"number","id":"busy","typed":"4","bands":[{"value":"4","low":"4","high":"4"}]},{"type":"choice","id":"kind","options":[{"id":"9466f80c61","text":"offset","html":"offset","credit":"1"},{"id":"82c06226a1","text":"random","html":"random","credit":"0"}]},{"type":"choice","id":"broker","options":[{"id":"9a5237232f","text":"Kafka","html":"Kafka","credit":"1"},{"id":"d0810cba3f","text":"SQS","html":"SQS","credit":"0"},{"id":"2a2881f8e2","text":"BullMQ","html":"BullMQ","credit":"0"}]},{"type":"multi_choice","id":"ordered","options":[{"id":"ad3168695e","text":"FIFO queues","html":"FIFO queues","credit":"1"},{"id":"482e17c00c","text":"Classic groups","html":"Classic groups","credit":"1"},{"id":"52206572a2","text":"Share groups","html":"Share groups","credit":"0"}]},{"type":"order","id":"steps","options":[{"id":"c9bceb7954","text":"Produce","html":"Produce","credit":"0"},{"id":"1762e73e51","text":"Deliver","html":"Deliver","credit":"0"},{"id":"f2553fffa3","text":"Acknowledge","html":"Acknowledge","credit":"0"}]},{"type":"match","id":"units","stems":[{"id":"27d7867c4e","text":"Arrival rate","html":"Arrival rate"},{"id":"38a6f14a90","text":"Mean wait","html":"Mean wait"}],"options":[{"id":"aaf4fcc7c1","text":"jobs a second","html":"jobs a second"},{"id":"f2f0b4d530","text":"seconds","html":"seconds"}],"pairs":{"27d7867c4e":"aaf4fcc7c1","38a6f14a90":"f2f0b4d530"}},{"type":"text","id":"name","phrases":[{"pieces":["FIFO"]}]},{"type":"design","id":"plan","scenario":{"broker":{"type":"kafka","partitions":4},"consumers":{"count":1},"workload":[{"jobs":40,"job_time":"1 s"}]},"controls":[{"id":"broker.assignor","label":"Assignor","choices":["range","round_robin"]},{"id":"consumers.count","label":"Consumers","min":1,"max":6,"step":1}],"goals":[{"test":{"source":"sim.drain_time <= 10"},"text":"drain time is at most 10 s","weight":"1"}],"example":{"broker.assignor":"range","consumers.count":6}}]},"explanation":["Any design that meets the goals is right. Here is one. Assignor: range; Consumers: 6. When it ran, the last job ended at 10 s.","<p>Any design that meets the goals is right. Here is one. Assignor: range; Consumers: 6. When it ran, the last job ended at 10 s.</p>\n<div data-timeline=\"\"></div>"],"scenario":{"broker":{"type":"kafka","partitions":4},"consumers":{"count":1},"workload":[{"jobs":40,"job_time":"1 s"}]}}',NULL,2);
CREATE TABLE "assessments_webhook" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "url" varchar(2000) NOT NULL, "sealed_secret" text NOT NULL, "created_at" datetime NOT NULL, "course_id" bigint NOT NULL REFERENCES "assessments_course" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_group" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "name" varchar(150) NOT NULL UNIQUE);
CREATE TABLE "auth_group_permissions" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "group_id" integer NOT NULL REFERENCES "auth_group" ("id") DEFERRABLE INITIALLY DEFERRED, "permission_id" integer NOT NULL REFERENCES "auth_permission" ("id") DEFERRABLE INITIALLY DEFERRED);
CREATE TABLE "auth_permission" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "content_type_id" integer NOT NULL REFERENCES "django_content_type" ("id") DEFERRABLE INITIALLY DEFERRED, "codename" varchar(100) NOT NULL, "name" varchar(255) NOT NULL);
CREATE TABLE "django_content_type" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app_label" varchar(100) NOT NULL, "model" varchar(100) NOT NULL);
CREATE TABLE "django_migrations" ("id" integer NOT NULL PRIMARY KEY AUTOINCREMENT, "app" varchar(255) NOT NULL, "name" varchar(255) NOT NULL, "applied" datetime NOT NULL);
INSERT INTO "django_migrations" VALUES(1,'assessments','0001_initial','2027-01-01 11:56:31.730435');
INSERT INTO "django_migrations" VALUES(2,'contenttypes','0001_initial','2027-01-01 11:56:31.735532');
INSERT INTO "django_migrations" VALUES(3,'contenttypes','0002_remove_content_type_name','2027-01-01 11:56:31.766497');
INSERT INTO "django_migrations" VALUES(4,'auth','0001_initial','2027-01-01 11:56:31.777486');
INSERT INTO "django_migrations" VALUES(5,'auth','0002_alter_permission_name_max_length','2027-01-01 11:56:31.784203');
INSERT INTO "django_migrations" VALUES(6,'auth','0003_alter_user_email_max_length','2027-01-01 11:56:31.788196');
INSERT INTO "django_migrations" VALUES(7,'auth','0004_alter_user_username_opts','2027-01-01 11:56:31.792093');
INSERT INTO "django_migrations" VALUES(8,'auth','0005_alter_user_last_login_null','2027-01-01 11:56:31.795866');
INSERT INTO "django_migrations" VALUES(9,'auth','0006_require_contenttypes_0002','2027-01-01 11:56:31.796655');
INSERT INTO "django_migrations" VALUES(10,'auth','0007_alter_validators_add_error_messages','2027-01-01 11:56:31.800230');
INSERT INTO "django_migrations" VALUES(11,'auth','0008_alter_user_username_max_length','2027-01-01 11:56:31.803969');
INSERT INTO "django_migrations" VALUES(12,'auth','0009_alter_user_last_name_max_length','2027-01-01 11:56:31.807656');
INSERT INTO "django_migrations" VALUES(13,'auth','0010_alter_group_name_max_length','2027-01-01 11:56:31.814236');
INSERT INTO "django_migrations" VALUES(14,'auth','0011_update_proxy_permissions','2027-01-01 11:56:31.839044');
INSERT INTO "django_migrations" VALUES(15,'auth','0012_alter_user_first_name_max_length','2027-01-01 11:56:31.843029');
INSERT INTO "django_migrations" VALUES(16,'sessions','0001_initial','2027-01-01 11:56:31.845667');
CREATE TABLE "django_session" ("session_key" varchar(40) NOT NULL PRIMARY KEY, "session_data" text NOT NULL, "expire_date" datetime NOT NULL);
CREATE INDEX "assessments_passwordtry_counter_73705b32" ON "assessments_passwordtry" ("counter");
CREATE INDEX "assessments_passwordtry_expires_at_7c2fcf55" ON "assessments_passwordtry" ("expires_at");
CREATE INDEX "assessments_course_client_id_7895b030" ON "assessments_course" ("client_id");
CREATE INDEX "assessments_grade_attempt_id_cb60c1d2" ON "assessments_grade" ("attempt_id");
CREATE INDEX "assessments_intervention_attempt_id_0e2b9114" ON "assessments_intervention" ("attempt_id");
CREATE INDEX "assessments_intervention_author_id_5cffcc9b" ON "assessments_intervention" ("author_id");
CREATE INDEX "assessments_invitation_course_id_7f05602e" ON "assessments_invitation" ("course_id");
CREATE INDEX "assessments_invitation_invited_by_id_37e15755" ON "assessments_invitation" ("invited_by_id");
CREATE INDEX "jobs_due" ON "assessments_job" ("kind", "due_at");
CREATE INDEX "assessments_override_author_id_63b9afe8" ON "assessments_override" ("author_id");
CREATE INDEX "assessments_override_item_id_53f7666c" ON "assessments_override" ("item_id");
CREATE INDEX "assessments_quiz_course_id_9afced79" ON "assessments_quiz" ("course_id");
CREATE INDEX "assessments_notice_author_id_3ddfea25" ON "assessments_notice" ("author_id");
CREATE INDEX "assessments_notice_quiz_id_6975c94e" ON "assessments_notice" ("quiz_id");
CREATE INDEX "assessments_accommodation_learner_id_64031cde" ON "assessments_accommodation" ("learner_id");
CREATE INDEX "assessments_accommodation_course_id_313bf789" ON "assessments_accommodation" ("course_id");
CREATE INDEX "assessments_accommodation_quiz_id_14073d0a" ON "assessments_accommodation" ("quiz_id");
CREATE INDEX "assessments_quizreference_copied_from_id_b08f60ed" ON "assessments_quizreference" ("copied_from_id");
CREATE INDEX "assessments_regrade_author_id_07ba21f4" ON "assessments_regrade" ("author_id");
CREATE INDEX "assessments_regrade_quiz_id_581679d4" ON "assessments_regrade" ("quiz_id");
CREATE INDEX "assessments_regrade_undoes_id_ab1df3bf" ON "assessments_regrade" ("undoes_id");
CREATE INDEX "assessments_hold_item_id_e3090eb6" ON "assessments_hold" ("item_id");
CREATE INDEX "assessments_hold_regrade_id_c563e982" ON "assessments_hold" ("regrade_id");
CREATE INDEX "assessments_grade_regrade_id_5f3a3f0f" ON "assessments_grade" ("regrade_id");
CREATE INDEX "assessments_signinlink_user_id_c6ef3c2a" ON "assessments_signinlink" ("user_id");
CREATE INDEX "assessments_ruling_quiz_id_da44eaff" ON "assessments_ruling" ("quiz_id");
CREATE INDEX "assessments_ruling_template_id_5015a40e" ON "assessments_ruling" ("template_id");
CREATE INDEX "assessments_regrade_template_id_872382bf" ON "assessments_regrade" ("template_id");
CREATE UNIQUE INDEX "assessments_templateversion_images_templateversion_id_image_id_a7eb8d8c_uniq" ON "assessments_templateversion_images" ("templateversion_id", "image_id");
CREATE INDEX "assessments_templateversion_images_templateversion_id_5af53294" ON "assessments_templateversion_images" ("templateversion_id");
CREATE INDEX "assessments_templateversion_images_image_id_36c8cc2a" ON "assessments_templateversion_images" ("image_id");
CREATE INDEX "assessments_token_user_id_449866f2" ON "assessments_token" ("user_id");
CREATE INDEX "assessments_variant_graded_as_id_60cc5ec2" ON "assessments_variant" ("graded_as_id");
CREATE INDEX "assessments_variant_version_id_5dde923a" ON "assessments_variant" ("version_id");
CREATE INDEX "assessments_problemreport_attempt_id_0ede8285" ON "assessments_problemreport" ("attempt_id");
CREATE INDEX "assessments_problemreport_learner_id_da341a7b" ON "assessments_problemreport" ("learner_id");
CREATE INDEX "assessments_problemreport_variant_id_00ef59af" ON "assessments_problemreport" ("variant_id");
CREATE INDEX "assessments_exercise_learner_id_1c71a39b" ON "assessments_exercise" ("learner_id");
CREATE INDEX "assessments_exercise_template_id_dac10ac7" ON "assessments_exercise" ("template_id");
CREATE INDEX "assessments_exercise_variant_id_7288fe9b" ON "assessments_exercise" ("variant_id");
CREATE INDEX "assessments_embed_course_id_a85f4e01" ON "assessments_embed" ("course_id");
CREATE INDEX "assessments_embed_template_id_dd091b8d" ON "assessments_embed" ("template_id");
CREATE UNIQUE INDEX "assessments_embed_variants_embed_id_variant_id_c67d31b2_uniq" ON "assessments_embed_variants" ("embed_id", "variant_id");
CREATE INDEX "assessments_embed_variants_embed_id_4acb3097" ON "assessments_embed_variants" ("embed_id");
CREATE INDEX "assessments_embed_variants_variant_id_8577d772" ON "assessments_embed_variants" ("variant_id");
CREATE INDEX "assessments_webhook_course_id_51217a41" ON "assessments_webhook" ("course_id");
CREATE INDEX "assessments_context_roster_asker_id_d4597b3b" ON "assessments_context" ("roster_asker_id");
CREATE INDEX "assessments_idempotencykey_created_at_c46c26b8" ON "assessments_idempotencykey" ("created_at");
CREATE INDEX "assessments_membership_user_id_829c0dfd" ON "assessments_membership" ("user_id");
CREATE INDEX "assessments_placement_quiz_id_538503ed" ON "assessments_placement" ("quiz_id");
CREATE INDEX "assessments_attempt_learner_id_78e33756" ON "assessments_attempt" ("learner_id");
CREATE INDEX "assessments_attempt_grade_id_944be9b7" ON "assessments_attempt" ("grade_id");
CREATE INDEX "open_by_cutoff" ON "assessments_attempt" ("cutoff") WHERE "state" = 'open';
CREATE UNIQUE INDEX "one_open_attempt" ON "assessments_attempt" ("quiz_id", "learner_id") WHERE "state" = 'open';
CREATE INDEX "assessments_templateversion_author_id_d29aec2f" ON "assessments_templateversion" ("author_id");
CREATE INDEX "assessments_template_latest_id_cbcfbb02" ON "assessments_template" ("latest_id");
CREATE INDEX "assessments_quizitem_template_id_51930c75" ON "assessments_quizitem" ("template_id");
CREATE INDEX "assessments_quizitem_building_id_e21df0dd" ON "assessments_quizitem" ("building_id");
CREATE INDEX "assessments_quizitem_version_id_370855a1" ON "assessments_quizitem" ("version_id");
CREATE INDEX "assessments_attemptitem_template_id_16ad386b" ON "assessments_attemptitem" ("template_id");
CREATE INDEX "assessments_attemptitem_variant_id_4fa1766b" ON "assessments_attemptitem" ("variant_id");
CREATE INDEX "assessments_delivery_learner_id_80fc33a4" ON "assessments_delivery" ("learner_id");
CREATE INDEX "assessments_delivery_quiz_id_2c9d5a70" ON "assessments_delivery" ("quiz_id");
CREATE INDEX "assessments_delivery_receiver_id_c328f63a" ON "assessments_delivery" ("receiver_id");
CREATE INDEX "deliveries_due" ON "assessments_delivery" ("receiver_id", "due_at") WHERE "due_at" IS NOT NULL;
CREATE UNIQUE INDEX "django_content_type_app_label_model_76bd3d3b_uniq" ON "django_content_type" ("app_label", "model");
CREATE UNIQUE INDEX "auth_group_permissions_group_id_permission_id_0cd325b0_uniq" ON "auth_group_permissions" ("group_id", "permission_id");
CREATE INDEX "auth_group_permissions_group_id_b120cbf9" ON "auth_group_permissions" ("group_id");
CREATE INDEX "auth_group_permissions_permission_id_84c5c92e" ON "auth_group_permissions" ("permission_id");
CREATE UNIQUE INDEX "auth_permission_content_type_id_codename_01ab375a_uniq" ON "auth_permission" ("content_type_id", "codename");
CREATE INDEX "auth_permission_content_type_id_2f476e4b" ON "auth_permission" ("content_type_id");
CREATE INDEX "django_session_expire_date_a5c62663" ON "django_session" ("expire_date");
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('assessments_context',0);
INSERT INTO "sqlite_sequence" VALUES('assessments_idempotencykey',0);
INSERT INTO "sqlite_sequence" VALUES('assessments_membership',3);
INSERT INTO "sqlite_sequence" VALUES('assessments_deployment',0);
INSERT INTO "sqlite_sequence" VALUES('assessments_placement',0);
INSERT INTO "sqlite_sequence" VALUES('assessments_attempt',2);
INSERT INTO "sqlite_sequence" VALUES('assessments_response',4);
INSERT INTO "sqlite_sequence" VALUES('assessments_templateversion',2);
INSERT INTO "sqlite_sequence" VALUES('assessments_template',2);
INSERT INTO "sqlite_sequence" VALUES('assessments_quizitem',2);
INSERT INTO "sqlite_sequence" VALUES('assessments_attemptitem',4);
INSERT INTO "sqlite_sequence" VALUES('assessments_delivery',0);
INSERT INTO "sqlite_sequence" VALUES('django_migrations',16);
INSERT INTO "sqlite_sequence" VALUES('django_content_type',45);
INSERT INTO "sqlite_sequence" VALUES('auth_permission',180);
INSERT INTO "sqlite_sequence" VALUES('auth_group',0);
INSERT INTO "sqlite_sequence" VALUES('assessments_user',3);
INSERT INTO "sqlite_sequence" VALUES('assessments_token',1);
INSERT INTO "sqlite_sequence" VALUES('assessments_course',1);
INSERT INTO "sqlite_sequence" VALUES('assessments_quiz',1);
INSERT INTO "sqlite_sequence" VALUES('assessments_job',2);
INSERT INTO "sqlite_sequence" VALUES('assessments_variant',2);
INSERT INTO "sqlite_sequence" VALUES('assessments_grade',1);
COMMIT;
