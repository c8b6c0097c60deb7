id: freight-rate-client
version: 1.0.0
category: reasoning
cluster: root-cause-reasoning
difficulty: expert
title: Timeouts between a Go shop backend and its freight rate server
summary: A quiet Go service logs many timeouts against a nearly idle server. Work out what happened to each call.
prompt: |
  A shop backend logs many timeouts against a rate server that is nearly idle. [client-log] and [server-log] cover one
  process from its start. Establish what happened. Name calls by their ids. Deliverables 6 to 9 each replay the
  same calls, at the same times and with the same work, with only the change named; a call is "right" if it returns
  the rate for its own lane without an error.

  1. How many TCP connections did the client open, and which calls used each?
  2. For each call logged as ok, say whether it was right and what it returned.
  3. Group the calls logged as timeout by their immediate cause, and state each cause.
  4. Why is each of c11, c15 and c19 absent from the server's log?
  5. Which profile of [network] is in force on this path? Give the tightest bounds that the logs put on its idle
     timeout, to the nearest second, and the call that sets each bound.
  6. With proposal P1 of [incident], which calls time out, and which are ok but not right?
  7. The same for P2.
  8. The same for P3.
  9. With P4, which calls time out, and whose rate does each call that is ok but not right return?
artifacts:
  - id: client
    type: code
    label: rates/client.go (Go 1.24, Linux)
    content: |
      package rates

      import (
          "bufio"
          "context"
          "errors"
          "fmt"
          "net"
          "strconv"
          "strings"
      )

      var ErrTimeout = errors.New("timeout")

      type Client struct{ Pool *Pool }

      // Rate returns the freight rate of a lane, in cents.
      func (c *Client) Rate(ctx context.Context, lane string) (int, error) {
          conn, err := c.Pool.Get(ctx)
          if err != nil {
              return 0, err
          }
          if deadline, ok := ctx.Deadline(); ok {
              conn.SetDeadline(deadline)
          }

          line, err := exchange(conn, lane)
          var netErr net.Error
          switch {
          case err == nil:
              c.Pool.Put(conn)
              return strconv.Atoi(strings.TrimSpace(line))
          case errors.As(err, &netErr) && netErr.Timeout():
              c.Pool.Put(conn)
              return 0, ErrTimeout
          default:
              conn.Close()
              return 0, err
          }
      }

      func exchange(conn net.Conn, lane string) (string, error) {
          if _, err := fmt.Fprintf(conn, "RATE %s\n", lane); err != nil {
              return "", err
          }
          return bufio.NewReader(conn).ReadString('\n')
      }
  - id: pool
    type: code
    label: rates/pool.go
    content: |
      package rates

      import (
          "context"
          "net"
          "sync"
          "time"
      )

      type idleConn struct {
          net.Conn
          since time.Time
      }

      type Pool struct {
          Addr    string
          Size    int
          MaxIdle time.Duration

          mu   sync.Mutex
          idle []idleConn
      }

      func NewPool(addr string) *Pool {
          return &Pool{Addr: addr, Size: 4, MaxIdle: 60 * time.Second}
      }

      func (p *Pool) Get(ctx context.Context) (net.Conn, error) {
          p.mu.Lock()
          for len(p.idle) > 0 {
              c := p.idle[len(p.idle)-1]
              p.idle = p.idle[:len(p.idle)-1]
              if time.Since(c.since) <= p.MaxIdle {
                  p.mu.Unlock()
                  return c.Conn, nil
              }
              c.Close()
          }
          p.mu.Unlock()
          dialer := net.Dialer{KeepAlive: -1}
          return dialer.DialContext(ctx, "tcp", p.Addr)
      }

      func (p *Pool) Put(conn net.Conn) {
          p.mu.Lock()
          defer p.mu.Unlock()
          if len(p.idle) >= p.Size {
              conn.Close()
              return
          }
          p.idle = append(p.idle, idleConn{conn, time.Now()})
      }
  - id: callers
    type: code
    label: shop/freight.go
    content: |
      const (
          pageBudget     = 500 * time.Millisecond
          cartBudget     = 1500 * time.Millisecond
          checkoutBudget = 2000 * time.Millisecond
          exportBudget   = 5000 * time.Millisecond
      )

      // Every call enters here, with context.Background(), on a goroutine of its own. Nothing retries.
      func (s *Shop) Freight(ctx context.Context, caller, lane string) (int, error) {
          switch caller {
          case "cart":
              ctx, cancel := context.WithTimeout(ctx, pageBudget)
              defer cancel()
              return s.cartRate(ctx, lane)
          case "export":
              ctx, cancel := context.WithTimeout(ctx, exportBudget)
              defer cancel()
              return s.exportRate(ctx, lane)
          default:
              return s.checkoutRate(ctx, lane)
          }
      }

      func (s *Shop) cartRate(ctx context.Context, lane string) (int, error) {
          ctx, cancel := context.WithTimeout(ctx, cartBudget)
          defer cancel()
          return s.rates.Rate(ctx, lane)
      }

      func (s *Shop) checkoutRate(ctx context.Context, lane string) (int, error) {
          ctx, cancel := context.WithTimeout(ctx, checkoutBudget)
          defer cancel()
          return s.rates.Rate(ctx, lane)
      }

      func (s *Shop) exportRate(ctx context.Context, lane string) (int, error) {
          s.exports.Add(1)
          defer s.exports.Done()
          return s.rates.Rate(context.WithoutCancel(ctx), lane)
      }
  - id: server
    type: code
    label: rateserver/serve.go
    content: |
      func listen(ctx context.Context, addr string) error {
          config := net.ListenConfig{KeepAlive: -1}
          listener, err := config.Listen(ctx, "tcp", addr)
          if err != nil {
              return err
          }
          for {
              conn, err := listener.Accept()
              if err != nil {
                  return err
              }
              go serve(conn)
          }
      }

      func serve(conn net.Conn) {
          defer conn.Close()
          lines := bufio.NewScanner(conn)
          for lines.Scan() {
              lane := strings.TrimPrefix(lines.Text(), "RATE ")
              logStart(lane)
              cents := computeRate(lane) // no two lanes have the same rate
              if _, err := fmt.Fprintf(conn, "%d\n", cents); err != nil {
                  return
              }
          }
      }
  - id: client-log
    type: log
    label: Every call of Freight in the process, which has one Client, with a pool made by NewPool
    content: |
      start is in seconds since the process started. work is the time that computeRate takes for that lane, in
      milliseconds. It was measured afterwards for every lane, and does not vary.

      id   start    caller    lane     work  result
      c01  0.000    checkout  AMS-LYS  300   ok
      c02  0.100    export    BCN-OSL  400   ok
      c03  10.000   export    BRU-VIE  50    ok
      c04  20.000   cart      CPH-LIS  800   timeout
      c05  20.200   export    DUB-PRG  50    timeout
      c06  30.000   cart      FRA-MAD  50    ok
      c07  30.300   export    GVA-RIX  900   ok
      c08  30.600   cart      HAM-NAP  50    timeout
      c09  30.800   export    HEL-MXP  50    timeout
      c10  40.000   checkout  KRK-OPO  50    ok
      c11  75.000   export    LJU-ARN  50    timeout
      c12  125.000  cart      LUX-ATH  50    ok
      c13  170.000  export    MAN-SOF  50    timeout
      c14  220.000  export    MRS-TLL  50    timeout
      c15  235.000  cart      MUC-VLC  50    ok
      c16  240.000  cart      NCE-WAW  700   timeout
      c17  240.200  checkout  OTP-ZRH  600   ok
      c18  241.900  export    PMO-BER  500   timeout
      c19  242.000  cart      RTM-BUD  50    timeout
      c20  250.000  checkout  SVQ-GOT  50    timeout
      c21  251.000  cart      TRN-EDI  50    ok
      c22  315.000  export    VNO-BOD  50    ok
      c23  320.000  cart      ZAG-CGN  450   ok
      c24  320.200  export    BIO-GDN  900   ok
      c25  330.000  export    BLQ-AAR  50    ok
      c26  340.000  checkout  BRS-KUN  2600  timeout
      c27  342.200  checkout  CTA-BGO  100   ok
      c28  342.400  cart      DUS-FAO  50    ok
      c29  343.000  export    EIN-SKG  1500  ok
      c30  343.500  export    GLA-VRN  50    timeout
      c31  344.000  export    GRZ-NTE  50    timeout
      c32  395.000  export    LEJ-ORK  50    timeout
      c33  400.000  checkout  LIL-TSR  50    ok
      c34  454.000  export    MMX-SZG  50    timeout
      c35  492.000  cart      NUE-TLS  50    ok
      c36  560.000  export    POZ-ALC  50    ok
  - id: server-log
    type: log
    label: Every logStart line of the rate server, on the client's clock
    content: |
      0.000    start lane=AMS-LYS
      0.100    start lane=BCN-OSL
      10.000   start lane=BRU-VIE
      20.000   start lane=CPH-LIS
      30.000   start lane=FRA-MAD
      30.300   start lane=GVA-RIX
      31.200   start lane=HAM-NAP
      40.000   start lane=KRK-OPO
      125.000  start lane=LUX-ATH
      240.200  start lane=OTP-ZRH
      241.900  start lane=PMO-BER
      251.000  start lane=TRN-EDI
      315.000  start lane=VNO-BOD
      320.000  start lane=ZAG-CGN
      320.200  start lane=BIO-GDN
      330.000  start lane=BLQ-AAR
      340.000  start lane=BRS-KUN
      342.400  start lane=DUS-FAO
      342.600  start lane=CTA-BGO
      343.000  start lane=EIN-SKG
      344.500  start lane=GLA-VRN
      400.000  start lane=LIL-TSR
      492.000  start lane=NUE-TLS
      560.000  start lane=POZ-ALC
  - id: network
    type: spec
    label: The path from the shop to rates.example.com:7400
    content: |
      The path is plain TCP through one stateful firewall, with no proxy or load balancer. Connecting and delivering a
      packet take well under a millisecond, as does all code other than computeRate; treat them as instant. A line is
      sent in one packet and acknowledged at once. The links lose nothing. Neither host restarted in the period.

      The firewall forgets a connection that has carried no packet in either direction for longer than its idle
      timeout. It then discards all that connection's packets, in both directions, for good, and sends no reset. New
      connections are not affected. The hosts give up retransmitting only after about 15 minutes.

      Each path has one of these profiles:

        profile   idle timeout
        edge      12 s
        guest     45 s
        branch    75 s
        partner   100 s
        campus    120 s
        core      3600 s

      The inventory sheet lists this path as core. It has not been checked since the firewall was replaced, and the
      device's own configuration is not available to us.
  - id: incident
    type: note
    label: Incident channel
    content: |
      oncall-1: Sixteen of 36 calls timed out. The rate server is at 2% CPU, and many of the failed lanes never show up in
      its log, so I think that the network is eating them. The ones that came back ok are fine, at least.

      network-2: If it were the firewall it would have to be one of the two shortest profiles. Your pool throws away
      anything idle for more than 60 seconds, so a longer timeout could never bite.

      backend-3: Exports get five seconds and none needs more than two, so theirs must be ETIMEDOUT from the kernel.
      The cart ones are just slow lanes: CPH-LIS and NCE-WAW both need more than 500 ms. And HAM-NAP started 600 ms
      late, which looks like a garbage collection pause on the server.

      backend-1: The pool is only four connections, and around 242 s we had several calls in flight. Could it be running
      out? I also see the server start CTA-BGO 400 ms late and GLA-VRN a whole second late, so it is not just one pause.

      network-2: I take back part of what I said. LUX-ATH reached the server after 85 seconds in which the server logged
      nothing at all, so perhaps the sheet is right and this is core. But then I cannot explain the run of failures
      from 240 s to 250 s. MUC-VLC came back ok just before it, so the connection must have been healthy at 235 s, and
      five seconds is too short for any profile.

      oncall-1: Four proposals so far. We have time to ship one today.
        P1  Set MaxIdle to 30 seconds.
        P2  In Freight, have the export case call s.checkoutRate in place of s.exportRate.
        P3  Have the path set to the core profile.
        P4  In Get, take connections from the front of p.idle in place of the back.
