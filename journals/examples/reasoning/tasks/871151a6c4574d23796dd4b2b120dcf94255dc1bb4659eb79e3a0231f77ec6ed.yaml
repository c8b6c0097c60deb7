id: water-meter-restarts
version: 1.0.0
category: reasoning
cluster: root-cause-reasoning
difficulty: expert
title: Water meters that read wrong after a restart
summary: Some meters come back from a restart with the wrong total or scale. Explain the bench results and predict more.
prompt: |
  Water meters in the field sometimes read wrong after a restart, and [bench] reproduces it. Explain the results, and
  predict further runs under the same procedure. Assume that damaged data never passes the CRC by chance.

  1. Which change in firmware 2.4 makes run T5 differ from run T2, and through what effect on the compiled program?
  2. Which property of the EEPROMs separates the lots, and what is its value for lot B and for lot C?
  3. Explain the scale reported in T5: where did that number come from, and how did it get there?
  4. What causes the result of T9? Would that run have been right on lot A with firmware 2.4, and what total would it
     have reported?
  5. Lot B, firmware 2.4, first seq 100, script `save N; restart`. For each N from 13 to 24, give the reported total.
  6. Lot C, firmware 2.4, first seq 100, script `save N; restart`. For which N from 1 to 12 is the total right?
  7. Lot B, firmware 2.4, first seq 65522, script `alarms 0x04; save 11; restart; alarms 0x20; save 10; restart;
     alarms 0x40; save 5; restart; save 12; restart`. Give the total and the scale reported at each of the four restarts.
  8. Firmware 2.4 is rebuilt with the one change that firmware-2 proposes in [ticket]. What total and scale does T5 then
     report, and for which N in deliverable 5 is the total then wrong?
  9. For each meter in [returns], list every lot that would give exactly its report with a sound part and no
     interrupted write, or say that none would.
  10. Lot B, firmware 2.4, script `save 20; restart; save 9; restart`. For each first seq from 65508 to 65527, give the
      total reported at the second restart. Ranges are fine.
artifacts:
  - id: journal
    type: code
    label: journal.c, firmware 2.4
    content: |
      #include <stddef.h>
      #include <stdint.h>
      #include <string.h>

      #include "compiler.h"
      #include "eeprom.h"
      #include "target.h"

      typedef struct WIRE {
          uint16_t seq;
          uint32_t litres;
          int16_t  temperature;
          uint32_t stamp;
          uint16_t flags;
          uint16_t crc;
      } record_t;

      #define SLOTS (JOURNAL_BYTES / sizeof(record_t))

      uint32_t total_litres;
      static uint16_t next_seq;
      static unsigned next_slot;

      static uint16_t slot_address(unsigned slot) { return JOURNAL_BASE + slot * sizeof(record_t); }
      static uint16_t record_crc(const record_t *r) { return crc16_ccitt(r, offsetof(record_t, crc)); }
      static int newer(uint16_t a, uint16_t b) { return a - b > 0; }

      void journal_start(uint16_t first_seq)
      {
          total_litres = 0;
          next_seq = first_seq;
          next_slot = 0;
      }

      void journal_save(void)
      {
          record_t r;
          memset(&r, 0, sizeof r);
          r.seq = next_seq++;
          r.litres = total_litres;
          r.temperature = read_temperature();
          r.stamp = rtc_seconds();
          r.flags = FLAG_RUNNING | alarm_bits();
          r.crc = record_crc(&r);
          ee_write(slot_address(next_slot), &r, sizeof r);
          next_slot = (next_slot + 1) % SLOTS;
      }

      void journal_mount(void)
      {
          int found = 0;
          uint16_t best = 0;
          journal_start(0);
          for (unsigned slot = 0; slot < SLOTS; slot++) {
              record_t r;
              ee_read(slot_address(slot), &r, sizeof r);
              if (r.crc != record_crc(&r) || (found && !newer(r.seq, best)))
                  continue;
              found = 1;
              best = r.seq;
              total_litres = r.litres;
              next_seq = r.seq + 1;
              next_slot = (slot + 1) % SLOTS;
          }
      }
  - id: headers
    type: code
    label: Headers, firmware 2.4 (arm-none-eabi-gcc, Cortex-M0+, little-endian, no -D options)
    content: |
      /* compiler.h */
      #pragma once
      #if HAVE_GNU_ATTRIBUTES
      #define NORETURN __attribute__((noreturn))
      #define WIRE __attribute__((packed))
      #else
      #define NORETURN
      #define WIRE
      #endif

      /* eeprom.h */
      #pragma once
      #include <stddef.h>
      #include <stdint.h>
      void ee_read(uint16_t address, void *data, size_t length);
      void ee_write(uint16_t address, const void *data, size_t length);
      uint16_t crc16_ccitt(const void *data, size_t length);

      /* target.h */
      #pragma once
      #include <stdint.h>
      #define HAVE_GNU_ATTRIBUTES 1
      #define I2C_KHZ 400
      #define BROWNOUT_MV 1900
      #define EE_CHUNK 64
      #define EE_POLL_MS 12
      #define SETTINGS_BASE 0x40
      #define JOURNAL_BASE 0x50
      #define JOURNAL_BYTES 256
      #define FLAG_RUNNING 0x0100
      int16_t read_temperature(void);
      uint32_t rtc_seconds(void);
      uint16_t alarm_bits(void);
  - id: driver
    type: code
    label: eeprom.c and the start-up code, the same in 2.3 and 2.4
    content: |
      /* i2c_write_at and i2c_read_at each make one bus transfer: start, device, two address bytes, the data, stop.
         i2c_poll_ready addresses the part until it acknowledges, and fails if that takes more than the given time. */

      void ee_write(uint16_t address, const void *data, size_t length)
      {
          const uint8_t *bytes = data;
          while (length) {
              size_t n = EE_CHUNK - address % EE_CHUNK;
              if (n > length)
                  n = length;
              if (i2c_write_at(address, bytes, n) != I2C_OK || i2c_poll_ready(EE_POLL_MS) != I2C_OK)
                  bus_errors++;
              address += n;
              bytes += n;
              length -= n;
          }
      }

      void ee_read(uint16_t address, void *data, size_t length)
      {
          if (i2c_read_at(address, data, length) != I2C_OK)
              bus_errors++;
      }

      /* Written once, at the factory. */
      struct settings {
          uint16_t scale;        /* millilitres per pulse */
          uint16_t fitted_day;
          uint32_t serial;
          uint8_t  radio_key[8];
      } settings;

      void boot(void)
      {
          ee_read(SETTINGS_BASE, &settings, sizeof settings);
          if (settings.scale < 100 || settings.scale > 290)
              settings.scale = 200;
          journal_mount();
          report(total_litres, settings.scale);
      }
  - id: release
    type: diff
    label: Every change from firmware 2.3 to 2.4
    content: |
      commit 1: Shorten the time awake on the bus
      --- a/target.h
      +++ b/target.h
      -#define I2C_KHZ 100
      +#define I2C_KHZ 400
      -#define EE_POLL_MS 20
      +#define EE_POLL_MS 12

      commit 2: Run the formatter
      --- a/journal.c
      +++ b/journal.c
      -#include "target.h"
       #include "compiler.h"
       #include "eeprom.h"
      +#include "target.h"
      -static int newer(uint16_t a, uint16_t b) { return (a - b) > 0; }
      +static int newer(uint16_t a, uint16_t b) { return a - b > 0; }

      commit 3: Use more of the battery
      --- a/target.h
      +++ b/target.h
      -#define BROWNOUT_MV 2200
      +#define BROWNOUT_MV 1900

      commit 4: Make room for the radio update
      --- a/Makefile
      +++ b/Makefile
      -CFLAGS = -std=c11 -mcpu=cortex-m0plus -mthumb -O1
      +CFLAGS = -std=c11 -mcpu=cortex-m0plus -mthumb -Os -ffunction-sections
  - id: parts
    type: spec
    label: Purchasing's summary of the 24-series I2C EEPROM
    content: |
      Lot A is the part that the board was designed for. Lots B and C came from two brokers during the shortage, as
      "drop-in equivalents", with the markings removed and no data sheets. All parts within one lot are alike.

                          lot A       range across makers
      capacity, bytes     16384       4096 to 32768
      clock, kHz          1000        100 to 1000
      page, bytes         64          8, 16, 32, 64 or 128
      write cycle, ms     5           3 to 15
      lowest supply, V    1.7         1.7 to 2.5
      endurance, cycles   1000000     100000 to 4000000

      Common to all makers: a transfer carries a two-byte address, of which bits beyond the capacity are ignored. In a
      read, the address counter advances through the whole array. In a write, only the bits that address a byte within
      the page advance, and a byte that is sent twice keeps the later value. Bytes that are not sent are unchanged. The
      part acknowledges nothing during its write cycle. Losing power in that cycle leaves the bytes sent undefined. A
      worn cell reads back wrong without any bus error.
  - id: bench
    type: log
    label: Bench procedure and results
    content: |
      Each run takes an unused part, with every byte 0xFF, and a laboratory supply at 3.3 V. The rig programs the
      settings, with scale 250, calls journal_start(first seq) and plays the script.
        save N     N times: add 10 to total_litres, call journal_save(), and wait a second
        alarms X   alarm_bits() returns X from now on, across restarts too; it starts at 0
        restart    reset the processor, which runs boot(); the reported total and scale are noted
      The total is right if it equals total_litres just before the restart. Each run was made on five parts of its
      lot, with identical results, and bus_errors stayed 0 throughout.

      run  firmware  lot  first seq  script            total  scale
      T1   2.3       A    100        save 23; restart  230    250
      T2   2.3       B    100        save 23; restart  230    250
      T3   2.3       C    100        save 23; restart  230    250
      T4   2.4       A    100        save 23; restart  230    250
      T5   2.4       B    100        save 23; restart  170    256
      T6   2.4       B    100        save 4; restart   40     256
      T7   2.4       C    100        save 23; restart  0      250
      T8   2.3       A    65500      save 19; restart  190    250
      T9   2.3       A    65530      save 19; restart  60     250
  - id: returns
    type: table
    label: Meters reported by the utility, from the head-end's radio records
    content: |
      The factory did not record which lot went into which meter, and the meters are potted, so the parts cannot be
      inspected. Each of these six left the factory as a bench run starts: every byte 0xFF, settings with scale 250, and
      journal_start(0). None has had a firmware update or raised an alarm, and each has restarted exactly once.

      A meter in service saves every 15 minutes and sends the same total by radio. Water flowed between every two saves
      on these meters, so each total identifies one save. "Saves" counts the calls of journal_save() before the
      restart. "Behind" says which total came back: 0 is that of the last save, 1 that of the save before it, and so on.

      meter  firmware  saves  behind  scale  installer's remark
      M1     2.4       4007   6       256    hard water area, impeller looked clean
      M2     2.4       2406   0       250    routine battery change, sent in for comparison
      M3     2.3       65541  5       250    one of the first installed, pit often flooded
      M4     2.4       65541  0       250    early field trial unit, no complaint
      M5     2.4       1208   1       250    battery clip was loose
      M6     2.4       65543  7       256    early field trial unit, customer disputes the bill
  - id: ticket
    type: note
    label: Field ticket 3318
    content: |
      support-1: Meters restart when the battery is changed, and some come back with a lower total than they last sent.
      Most are on 2.4, but a few of our oldest units did it on 2.3. Separately, some customers on 2.4 are billed about
      2.4% more than their check meter shows. The sensor maker suspects limescale on the impeller.

      hardware-1: The broker parts are probably slow or worn. 2.4 quadruples the clock, shortens the poll and lets the
      supply sag to 1.9 V, and any of those would tear a write. The old units will simply have used up their endurance.

      firmware-1: A record is 16 bytes, so the journal has 16 slots and each is aligned. A torn write can cost us one
      record at most, because the one before it is still there. The formatter commit is cosmetic. I would look at -Os.

      test-1: I cannot make a bench run fail at random. A script that fails does so on every part of the lot and by the
      same amount, and I have a longer script on lot B with 2.4 that gets the total right every time. I have not had
      time to build the four commits separately.

      firmware-2: I need 16 more bytes of settings next year anyway. I propose that we change JOURNAL_BASE to 0x60 now,
      and touch nothing else. If T5 then passes, we can ship that and close the ticket.
