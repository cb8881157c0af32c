package cli

import (
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"terraform-provider-fastly/fastly/internal/emulator"
)

func emulatorCommand() *cobra.Command {
	var (
		address string
		options emulator.Options
	)
	command := &cobra.Command{
		Use:   "emulator",
		Short: "Serve a stand-in for Fastly's API",
		Long: "Serves a stand-in for Fastly's API from memory until it is interrupted, and prints its URL first.\n" +
			"It takes any token that is not empty. It compiles no VCL and serves no traffic.",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if options.WriteLimit < 0 {
				return errors.New("--write-limit is negative: give a number of writes, or 0 for no limit")
			}
			ctx, stop := signal.NotifyContext(command.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
			if err != nil {
				return fmt.Errorf("%w: give --listen a free address, such as 127.0.0.1:0", err)
			}
			server := &http.Server{Handler: emulator.New(options), ReadHeaderTimeout: time.Minute}
			context.AfterFunc(ctx, func() { _ = server.Close() })
			if _, err := fmt.Fprintf(command.OutOrStdout(), "http://%s\n", listener.Addr()); err != nil {
				return err
			}
			if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
				return err
			}
			return nil
		},
	}
	command.Flags().StringVar(&address, "listen", "127.0.0.1:0", "`address` to listen on; port 0 takes a free one")
	command.Flags().BoolVar(&options.Latency, "latency", false, "answer as slowly as the real API did in recordings")
	command.Flags().IntVar(&options.WriteLimit, "write-limit", 0, "`number` of writes allowed in each clock hour; 0 for no limit")
	return command
}
