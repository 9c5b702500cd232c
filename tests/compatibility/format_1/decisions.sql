BEGIN TRANSACTION;
CREATE TABLE "decisions" (
   "kind" TEXT,
   "value" TEXT,
   PRIMARY KEY ("kind", "value")
);
INSERT INTO "decisions" VALUES('salt','db13f7f297ca3ef4c20f6e0b73266d69');
INSERT INTO "decisions" VALUES('banned','synergy');
INSERT INTO "decisions" VALUES('forgotten','a49419c69b4f88145fe5d2886d36869f2c64980f11b4bb3b1b5f6842e45567a6');
INSERT INTO "decisions" VALUES('accepted','quillery');
INSERT INTO "decisions" VALUES('dismissed','1fdcb5d5c497af52ca06e630f0723babf641ff11b132c0053251d0c7e2799a97');
INSERT INTO "decisions" VALUES('source','["/unplugged/tool", ["me@example.org"], true]');
INSERT INTO "decisions" VALUES('source','["/unplugged/diary", [], false]');
COMMIT;
PRAGMA user_version = 1;
