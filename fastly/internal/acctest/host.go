package acctest

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"

	"github.com/hashicorp/terraform-plugin-go/tfprotov5"
	"github.com/hashicorp/terraform-plugin-go/tfprotov5/tf5server"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/grpc"

	"terraform-provider-fastly/fastly/internal/crud"
)

// Terraform starts a provider three or four times in each command, which is much of the time that a short command takes.
// So a workspace keeps one process, the host, to which Terraform attaches. Terraform opens a connection wherever it would have
// started a process, and each connection gets a new provider. As for users, no alias knows of another, and no apply of its plan.

// hostArgument has the test binary act as the host, when it is started under the provider's name.
const hostArgument = "-host"

// maxMessageSize is the one that tf5server.Serve sets.
const maxMessageSize = 256 << 20

// attachment is how TF_REATTACH_PROVIDERS describes a provider that is running.
type attachment struct {
	Protocol        string
	ProtocolVersion int
	Pid             int
	Test            bool // Terraform leaves the process running.
	Addr            struct{ Network, String string }
}

// serveHost prints its attachment, and serves until its standard input is closed.
func serveHost() error {
	dir, err := os.MkdirTemp("", "host")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(dir) }()
	listener, err := new(net.ListenConfig).Listen(context.Background(), "unix", filepath.Join(dir, "socket"))
	if err != nil {
		return err
	}
	running := attachment{Protocol: "grpc", ProtocolVersion: 5, Pid: os.Getpid(), Test: true}
	running.Addr.Network, running.Addr.String = "unix", listener.Addr().String()
	if err := json.NewEncoder(os.Stdout).Encode(running); err != nil {
		return err
	}
	// The SDK logs every call, and only a crash is worth the test's attention.
	log.SetOutput(io.Discard)
	defer log.SetOutput(os.Stderr)
	go func() {
		_, _ = io.Copy(io.Discard, os.Stdin)
		_ = listener.Close()
	}()
	for {
		connection, err := listener.Accept()
		if errors.Is(err, net.ErrClosed) {
			return nil
		}
		if err == nil {
			err = serveConnection(connection)
		}
		if err != nil {
			return err
		}
	}
}

// serveConnection starts a new provider on a connection.
func serveConnection(connection net.Conn) error {
	provider, err := newProvider()
	if err != nil {
		return err
	}
	server := grpc.NewServer(grpc.MaxRecvMsgSize(maxMessageSize), grpc.MaxSendMsgSize(maxMessageSize))
	plugin := tf5server.GRPCProviderPlugin{Name: crud.ProviderAddress, GRPCProvider: func() tfprotov5.ProviderServer { return provider }}
	if err := plugin.GRPCServer(nil, server); err != nil {
		return err
	}
	// Serve returns when the listener has no more to give, and the connection goes on until Terraform closes it.
	if err := server.Serve(&oneConnection{Conn: connection}); !errors.Is(err, io.EOF) {
		return err
	}
	return nil
}

// oneConnection is a listener that gives a connection that is already open, and then io.EOF.
type oneConnection struct {
	net.Conn
	given bool
}

func (l *oneConnection) Accept() (net.Conn, error) {
	if l.given {
		return nil, io.EOF
	}
	l.given = true
	return l.Conn, nil
}

func (l *oneConnection) Addr() net.Addr { return l.LocalAddr() }

func (l *oneConnection) Close() error { return nil }

// hosts has the value of TF_REATTACH_PROVIDERS for each folder, because a provider reads files from its working directory.
type hosts struct {
	mutex    sync.Mutex
	byFolder map[string]string
}

// UseOwnProcesses has Terraform start a process for each provider, exactly as it does for users, and not attach to the host.
func (w *Workspace) UseOwnProcesses() { w.hosts = nil }

// attachEnv returns the environment with which Terraform attaches to the workspace's host, which it starts if need be.
// It is empty where the test has chosen the provider or its environment.
func (w *Workspace) attachEnv() []string {
	w.t.Helper()
	if w.hosts == nil || w.providerDir != "" || len(w.Env) > 0 {
		return nil
	}
	w.hosts.mutex.Lock()
	defer w.hosts.mutex.Unlock()
	if w.hosts.byFolder[w.Dir] == "" {
		w.hosts.byFolder[w.Dir] = w.startHost()
	}
	return []string{"TF_REATTACH_PROVIDERS=" + w.hosts.byFolder[w.Dir]}
}

func (w *Workspace) startHost() string {
	w.t.Helper()
	var stderr strings.Builder
	host := exec.CommandContext(context.WithoutCancel(w.t.Context()), filepath.Join(testProviderDir, providerName), hostArgument)
	host.Dir, host.Env, host.Stderr = w.Dir, w.environment(), &stderr
	stdin, err := host.StdinPipe()
	require.NoError(w.t, err)
	stdout, err := host.StdoutPipe()
	require.NoError(w.t, err)
	require.NoError(w.t, host.Start())
	w.t.Cleanup(func() {
		err := errors.Join(stdin.Close(), host.Wait())
		assert.NoError(w.t, err, "the provider crashed:\n%s", stderr.String())
	})
	var running attachment
	require.NoError(w.t, json.NewDecoder(stdout).Decode(&running))
	value, err := json.Marshal(map[string]attachment{crud.ProviderAddress: running})
	require.NoError(w.t, err)
	return string(value)
}
